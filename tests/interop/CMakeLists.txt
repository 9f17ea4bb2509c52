add_executable(understudy-probe probe.cpp)
target_link_libraries(understudy-probe PRIVATE understudy_internal)
