add_library(understudy_samples STATIC anatomy.cpp figure.cpp names.cpp walk.cpp)
target_include_directories(understudy_samples PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(understudy_samples PUBLIC understudy_internal)
