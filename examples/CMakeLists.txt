add_executable(understudy-live-example live.cpp)
target_link_libraries(understudy-live-example PRIVATE understudy::formats)
if(TARGET understudy::c)
  enable_language(C)
  add_executable(understudy-c-example live.c)
  set_target_properties(understudy-c-example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
  target_link_libraries(understudy-c-example PRIVATE understudy::c)
endif()

# The tests build these against the installed package. This target shows them to the linter.
file(GLOB sources CONFIGURE_DEPENDS cmake_project/*.cpp)
add_library(understudy_examples OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(understudy_examples PROPERTIES UNITY_BUILD OFF)
target_link_libraries(understudy_examples PRIVATE understudy::understudy)
