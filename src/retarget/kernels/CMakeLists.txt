understudy_kernels(arms.cpp fk.cpp foot_path.cpp legs.cpp resting.cpp tracking.cpp)
