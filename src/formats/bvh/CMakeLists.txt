understudy_sources(parser.cpp reader.cpp writer.cpp)
