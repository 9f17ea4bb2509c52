if(NOT UNDERSTUDY_SOURCES)
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()
include(GoogleTest)

set(UNDERSTUDY_SHARED "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Third-party files for the tests")

add_library(test_support STATIC support/support.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support
  PUBLIC understudy_internal understudy_samples GTest::gmock GTest::gtest_main rapidcheck
         ${understudy_encoders})
# Tests build far faster unoptimised; the library under test keeps its own.
target_compile_options(test_support PUBLIC $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
set_source_files_properties(support/support.cpp PROPERTIES
  COMPILE_DEFINITIONS "UNDERSTUDY_SHARED_DIR=\"${UNDERSTUDY_SHARED}\"")

add_custom_target(unit-tests)

# A program NAME_tests of the named sources, or else of all the folder's. It is one unit, so that
# GoogleTest is parsed once.
function(understudy_tests name)
  if(NOT ARGN)
    file(GLOB ARGN CONFIGURE_DEPENDS *.cpp)
  endif()
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE test_support)
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_dependencies(unit-tests ${name}_tests)
  # tests/ports starts those for another system.
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  # The developer's own saved characters must not be recognised.
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST
    PROPERTIES LABELS unit ENVIRONMENT "UNDERSTUDY_HOME=${PROJECT_BINARY_DIR}/empty-home")
endfunction()

add_subdirectory(base)
add_subdirectory(check)
add_subdirectory(check/preview)
add_subdirectory(edit)
add_subdirectory(formats)
add_subdirectory(interop)
add_subdirectory(retarget/face)
add_subdirectory(retarget/fixes)
add_subdirectory(retarget/kernels)
add_subdirectory(retarget/live)
add_subdirectory(retarget/solver)
add_subdirectory(rig)
add_subdirectory(samples)
add_subdirectory(stream)
add_subdirectory(untrusted)
add_subdirectory(workflow)
