understudy_sources(array.cpp archive.cpp body.cpp fit.cpp reader.cpp)
