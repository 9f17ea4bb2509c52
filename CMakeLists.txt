cmake_minimum_required(VERSION 3.25)
project(understudy VERSION 0.1.0 DESCRIPTION "Animation retargeter" LANGUAGES CXX)

# Inside another project's build, only the library is made.
option(UNDERSTUDY_PROGRAMS "Build the command line and the Blender add-on" ${PROJECT_IS_TOP_LEVEL})
option(UNDERSTUDY_INSTALL "Add the rules to install and pack" ${PROJECT_IS_TOP_LEVEL})
option(UNDERSTUDY_PYTHON "Build the Python package" OFF)
option(UNDERSTUDY_STUDIO "Build the studio, if Node.js and cpp-httplib are found" ON)
option(UNDERSTUDY_TESTS "Build the tests" OFF)
option(UNDERSTUDY_BENCHMARKS "Build the benchmarks" OFF)
option(UNDERSTUDY_FUZZ "Cut the library down to its parsers, and build the fuzzer" OFF)
option(UNDERSTUDY_WERROR "Turn the compiler's warnings on, as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(UNDERSTUDY_INSTALL)
  include(GNUInstallDirs)
endif()
include(cmake/build_options.cmake)
include(cmake/dependencies.cmake)

add_library(understudy STATIC ${understudy_stb_source})
add_library(understudy::understudy ALIAS understudy)
target_compile_features(understudy PUBLIC cxx_std_20)
# Position-independent, for the Python module and for engines' plug-ins.
set_target_properties(understudy PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_MODE GROUP)
target_compile_options(understudy PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
file(GLOB headers CONFIGURE_DEPENDS include/understudy/*.h)
target_sources(understudy PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_include_directories(understudy PRIVATE src)
target_link_libraries(understudy
  PUBLIC glm::glm
  PRIVATE fmt::fmt meshoptimizer::meshoptimizer ${understudy_codecs} hwy::hwy Threads::Threads
          $<$<NOT:$<PLATFORM_ID:Windows>>:Iconv::Iconv>
          "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json;FastFloat::fast_float;understudy_stb>")

# What the project's own programs and tests link: the library with its private headers.
add_library(understudy_internal INTERFACE)
target_include_directories(understudy_internal INTERFACE src)
target_link_libraries(understudy_internal
  INTERFACE understudy fmt::fmt nlohmann_json::nlohmann_json)

# The named sources, or else all of the folder's. With CMAKE_UNITY_BUILD each folder is one unit.
function(understudy_sources)
  if(NOT ARGN)
    file(GLOB ARGN CONFIGURE_DEPENDS *.cpp)
  endif()
  target_sources(understudy PRIVATE ${ARGN})
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  string(MAKE_C_IDENTIFIER "${folder}" unit)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY understudy PROPERTIES UNITY_GROUP ${unit})
endfunction()

# Sources that include themselves once for each instruction set, and so share no unit.
function(understudy_kernels)
  target_sources(understudy PRIVATE ${ARGN})
endfunction()

add_subdirectory(src)
if(UNDERSTUDY_PROGRAMS)
  add_subdirectory(apps/cli)
  add_subdirectory(apps/studio)
  add_subdirectory(samples)
  add_subdirectory(integrations/blender)
endif()
if(UNDERSTUDY_PYTHON)
  add_subdirectory(bindings/python)
endif()
if(UNDERSTUDY_TESTS OR UNDERSTUDY_FUZZ)
  add_subdirectory(fuzz)
endif()
if(UNDERSTUDY_TESTS)
  enable_testing()
  # Each public header must compile alone.
  set_target_properties(understudy PROPERTIES VERIFY_INTERFACE_HEADER_SETS ON)
  add_custom_target(understudy-headers ALL)
  add_dependencies(understudy-headers understudy_verify_interface_header_sets)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(UNDERSTUDY_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(UNDERSTUDY_INSTALL)
  include(cmake/install.cmake)
endif()
if(UNDERSTUDY_INSTALL AND UNDERSTUDY_PROGRAMS AND PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()
