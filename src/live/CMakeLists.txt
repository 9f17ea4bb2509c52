understudy_sources(footfalls.cpp live.cpp)
understudy_kernels(step.cpp)
