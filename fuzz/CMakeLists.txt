# Every developer's build compiles all of this; only the fuzz preset links it to libFuzzer.
add_library(understudy_fuzzing OBJECT compressed_seeds.cpp entry.cpp seeds.cpp targets.cpp)
target_include_directories(understudy_fuzzing PUBLIC "${PROJECT_SOURCE_DIR}" ../src)
target_link_libraries(understudy_fuzzing PUBLIC
  understudy fmt::fmt nlohmann_json::nlohmann_json ${understudy_encoders} ${understudy_codecs}
  meshoptimizer::meshoptimizer)
target_compile_options(understudy_fuzzing PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
set_target_properties(understudy_fuzzing PROPERTIES UNITY_BUILD ON)
if(NOT UNDERSTUDY_FUZZ)
  return()
endif()

add_executable(understudy-fuzz ../samples/files.cpp)
target_link_libraries(understudy-fuzz PRIVATE understudy_fuzzing)
target_link_options(understudy-fuzz PRIVATE -fsanitize=fuzzer)
