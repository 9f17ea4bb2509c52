# A project of its own that uses Understudy: the installed one, or the one at a git address.
cmake_minimum_required(VERSION 3.25)
project(retarget_example LANGUAGES CXX)

set(UNDERSTUDY_GIT "" CACHE STRING "The address of Understudy's repository, to build it from there")
set(UNDERSTUDY_TAG main CACHE STRING "The tag or commit to take from there")
if(UNDERSTUDY_GIT)
  include(FetchContent)
  FetchContent_Declare(understudy GIT_REPOSITORY "${UNDERSTUDY_GIT}" GIT_TAG "${UNDERSTUDY_TAG}")
  FetchContent_MakeAvailable(understudy)
else()
  find_package(understudy REQUIRED)
endif()

add_executable(retarget retarget.cpp)
target_link_libraries(retarget PRIVATE understudy::understudy)

add_executable(for_engine for_engine.cpp)
target_link_libraries(for_engine PRIVATE understudy::tools)

add_executable(in_game in_game.cpp)
target_link_libraries(in_game PRIVATE understudy::runtime)
