understudy_sources(bones.cpp comparison.cpp flesh.cpp footing.cpp performance.cpp)
