understudy_sources(amc.cpp asf.cpp lines.cpp reader.cpp)
