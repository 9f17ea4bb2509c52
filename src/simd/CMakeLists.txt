understudy_sources(dispatch.cpp)
understudy_kernels(series.cpp)
