understudy_sources(dispatch.cpp series.cpp)
