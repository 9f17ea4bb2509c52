# Compiles the libraries from UNDERSTUDY_SOURCES, under the names that dependencies.cmake finds them
# by. Only the parts in use are taken, with none of their own tests of the system.
enable_language(C)
set(sources "${UNDERSTUDY_SOURCES}")
set(generated "${PROJECT_BINARY_DIR}/generated")

function(understudy_headers name)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${name} INTERFACE "${sources}/include" ${ARGN})
endfunction()

function(understudy_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 its "" WITHOUT "FILES;HEADERS")
  list(TRANSFORM its_FILES PREPEND "${sources}/${folder}/")
  list(TRANSFORM its_HEADERS PREPEND "${sources}/${folder}/")
  file(GLOB files ${its_FILES})
  if(its_WITHOUT)
    list(FILTER files EXCLUDE REGEX "/[^/]*(${its_WITHOUT})[^/]*$")
  endif()
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${files})
  target_include_directories(${name} SYSTEM PUBLIC ${its_HEADERS} "${generated}")
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF UNITY_BUILD_BATCH_SIZE 0)
endfunction()

foreach(name IN ITEMS CLI11::CLI11 FastFloat::fast_float glm::glm hwy::hwy
                      nlohmann_json::nlohmann_json understudy_stb utf8cpp)
  understudy_headers(${name})
endforeach()
understudy_headers(httplib::httplib "${sources}/cpp-httplib")
if(WIN32)
  target_link_libraries(httplib::httplib INTERFACE ws2_32)
endif()

understudy_library(fmt fmtlib FILES src/format.cc HEADERS include)
add_library(fmt::fmt ALIAS fmt)
understudy_library(meshoptimizer meshoptimizer FILES src/*.cpp HEADERS src)
add_library(meshoptimizer::meshoptimizer ALIAS meshoptimizer)
understudy_library(oscpack oscpack FILES osc/*.cpp HEADERS . WITHOUT Print)
set(understudy_osc oscpack)
understudy_library(b64 libb64 FILES src/*.c HEADERS include)
understudy_library(xxhash xxhash FILES xxhash.c HEADERS .)
understudy_library(deflate libdeflate FILES lib/*.c lib/*/*.c HEADERS .)
understudy_library(webp libwebp FILES src/dec/*.c src/dsp/*.c src/utils/*.c HEADERS . src
  WITHOUT "enc|cost|ssim|mips|msa")

file(CONFIGURE OUTPUT "${generated}/draco/draco_features.h" CONTENT [[
#define DRACO_ATTRIBUTE_INDICES_DEDUPLICATION_SUPPORTED
#define DRACO_ATTRIBUTE_VALUES_DEDUPLICATION_SUPPORTED
#define DRACO_BACKWARDS_COMPATIBILITY_SUPPORTED
#define DRACO_MESH_COMPRESSION_SUPPORTED
#define DRACO_NORMAL_ENCODING_SUPPORTED
#define DRACO_PREDICTIVE_EDGEBREAKER_SUPPORTED
#define DRACO_STANDARD_EDGEBREAKER_SUPPORTED
]])
set(parts attributes compression compression/attributes compression/bit_coders compression/entropy
          compression/mesh compression/point_cloud core mesh metadata point_cloud)
list(TRANSFORM parts REPLACE ".+" "src/draco/\\0/*.cc")
understudy_library(draco draco FILES ${parts} HEADERS src
  WITHOUT "_encod|encode\\.|test|kd_tree|timer|builder|cleanup|strip|equivalent")
set_target_properties(draco PROPERTIES UNITY_BUILD ON CXX_STANDARD 14)

understudy_library(zlib zlib FILES *.c HEADERS . WITHOUT gz)
add_library(ZLIB::ZLIB ALIAS zlib)
block()
  foreach(bits 8 16 32 64)
    set(ZIP_INT${bits}_T int${bits}_t)
    set(ZIP_UINT${bits}_T uint${bits}_t)
  endforeach()
  foreach(feature FILENO FSEEKO FTELLO SNPRINTF STDBOOL_H STRCASECMP STRDUP STRINGS_H UNISTD_H)
    set(HAVE_${feature} ON)
  endforeach()
  set(ZIP_STATIC ON)
  set(ZIP_NULLABLE_DEFINES "#define _Nullable\n#define _Nonnull")
  set(LIBZIP_TYPES_INCLUDE "#include <inttypes.h>")
  set(SIZEOF_OFF_T 8)
  set(SIZEOF_SIZE_T ${CMAKE_SIZEOF_VOID_P})
  set(PROJECT_SOURCE_DIR "${sources}/libzip")
  set(PROJECT_BINARY_DIR "${generated}/libzip")
  configure_file("${PROJECT_SOURCE_DIR}/cmake-config.h.in" "${PROJECT_BINARY_DIR}/config.h")
  configure_file("${PROJECT_SOURCE_DIR}/cmake-zipconf.h.in" "${PROJECT_BINARY_DIR}/zipconf.h")
  add_subdirectory("${PROJECT_SOURCE_DIR}/lib" libzip EXCLUDE_FROM_ALL SYSTEM)
  target_compile_options(zip PRIVATE -w)
  set_target_properties(zip PROPERTIES UNITY_BUILD OFF)
  file(GLOB for_windows "${PROJECT_SOURCE_DIR}/lib/*_win32_*.c")
  set_source_files_properties(${for_windows} TARGET_DIRECTORY zip
    PROPERTIES COMPILE_OPTIONS -Wno-incompatible-function-pointer-types)
endblock()

set(understudy_codecs b64 deflate draco webp xxhash zip)
if(EMSCRIPTEN)
  understudy_headers(Threads::Threads)
else()
  find_package(Threads REQUIRED)
endif()

# The licences that must go with the program.
set(understudy_notices "${PROJECT_BINARY_DIR}/licences")
file(COPY "${sources}/licences/" DESTINATION "${understudy_notices}" REGEX "googletest|rapidcheck" EXCLUDE)
foreach(notice IN LISTS UNDERSTUDY_RUNTIME_NOTICES)
  cmake_path(GET notice PARENT_PATH owner)
  cmake_path(GET owner FILENAME owner)
  file(COPY_FILE "${notice}" "${understudy_notices}/${owner}.txt")
endforeach()

if(UNDERSTUDY_TESTS)
  understudy_library(gmock googletest FILES google*/src/*-all.cc
    HEADERS googlemock googlemock/include googletest googletest/include)
  understudy_library(gtest_main googletest FILES googletest/src/gtest_main.cc)
  target_link_libraries(gtest_main PUBLIC gmock)
  add_library(GTest::gmock ALIAS gmock)
  add_library(GTest::gtest_main ALIAS gtest_main)
  understudy_library(rapidcheck rapidcheck FILES src/*.cpp src/*/*.cpp src/*/*/*.cpp
    HEADERS include extras/gtest/include)
  understudy_library(draco_encoder draco HEADERS src WITHOUT "test|kd_tree"
    FILES src/draco/compression/*encode.cc src/draco/compression/*/*_encod*.cc
          src/draco/compression/*/*/prediction*_encod*.cc src/draco/metadata/*_encoder.cc
          src/draco/mesh/*_builder.cc)
  understudy_library(webp_encoder libwebp HEADERS . src WITHOUT "mips|msa"
    FILES sharpyuv/*.c src/enc/*.c src/dsp/*enc*.c src/dsp/cost*.c src/dsp/ssim*.c src/utils/*enc*.c)
  target_link_libraries(draco_encoder PUBLIC draco)
  target_link_libraries(webp_encoder PUBLIC webp)
  set(understudy_encoders draco_encoder webp_encoder)
  set_target_properties(draco_encoder rapidcheck PROPERTIES UNITY_BUILD ON CXX_STANDARD 17)
  foreach(name IN ITEMS draco_encoder gmock rapidcheck webp_encoder)
    target_compile_options(${name} PRIVATE -O0)
  endforeach()
endif()
