find_package(benchmark REQUIRED)

add_executable(understudy-bench inputs.cpp mapping.cpp pipeline.cpp)
target_link_libraries(understudy-bench PRIVATE understudy_samples benchmark::benchmark_main)
set_target_properties(understudy-bench PROPERTIES UNITY_BUILD ON)
target_compile_definitions(understudy-bench
  PRIVATE "UNDERSTUDY_SHARED_DIR=\"${PROJECT_SOURCE_DIR}/../shared\"")
