find_package(CLI11 REQUIRED)

add_executable(understudy-cli
  character.cpp check.cpp convert.cpp heap.cpp inspect.cpp main.cpp map.cpp preview.cpp
  progress_bar.cpp retarget.cpp studio.cpp terminal.cpp)
set_target_properties(understudy-cli PROPERTIES OUTPUT_NAME understudy)
target_link_libraries(understudy-cli PRIVATE understudy_internal understudy_studio CLI11::CLI11)
# Argument parsing needs no speed, and CLI11 builds far faster unoptimised.
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS "UNDERSTUDY_VERSION=\"${PROJECT_VERSION}\""
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
