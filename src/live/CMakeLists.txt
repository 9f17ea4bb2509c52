understudy_sources(footfalls.cpp live.cpp step.cpp)
