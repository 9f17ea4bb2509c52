find_package(benchmark REQUIRED)

add_executable(understudy-bench inputs.cpp mapping.cpp pipeline.cpp solver.cpp)
target_link_libraries(understudy-bench PRIVATE understudy_samples benchmark::benchmark_main)
set_target_properties(understudy-bench PROPERTIES UNITY_BUILD ON)
target_compile_definitions(understudy-bench
  PRIVATE "UNDERSTUDY_SHARED_DIR=\"${PROJECT_SOURCE_DIR}/../shared\"")

# A program of its own, since it counts the heap by replacing operator new.
add_executable(understudy-scaling EXCLUDE_FROM_ALL inputs.cpp scaling.cpp)
target_link_libraries(understudy-scaling PRIVATE understudy_samples)
get_target_property(definitions understudy-bench COMPILE_DEFINITIONS)
target_compile_definitions(understudy-scaling PRIVATE ${definitions})

add_executable(understudy-stream-bench EXCLUDE_FROM_ALL stream.cpp)
target_link_libraries(understudy-stream-bench PRIVATE understudy_internal)
