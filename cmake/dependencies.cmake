# Finds what the library is built on. understudy-config.cmake.in finds the linked part of it again.
find_package(nlohmann_json REQUIRED)
find_package(FastFloat REQUIRED)
find_package(utf8cpp REQUIRED)

set(understudy_packages glm fmt meshoptimizer hwy Threads)
if(NOT WIN32)
  list(APPEND understudy_packages Iconv)
endif()
set(understudy_modules "")
if(VCPKG_TOOLCHAIN)
  list(APPEND understudy_packages libdeflate draco WebP libzip xxHash)
else()
  # Debian has no CMake packages for most of these.
  list(APPEND understudy_packages PkgConfig)
  set(understudy_modules libdeflate draco libwebp libzip libxxhash)
endif()
foreach(package IN LISTS understudy_packages)
  find_package(${package} REQUIRED)
endforeach()

# Debian builds stb as a library. Elsewhere it is headers alone, and its decoder is compiled here.
add_library(understudy_stb INTERFACE)
if(NOT VCPKG_TOOLCHAIN)
  pkg_check_modules(understudy_stb QUIET IMPORTED_TARGET stb)
endif()
if(understudy_stb_FOUND)
  target_link_libraries(understudy_stb INTERFACE PkgConfig::understudy_stb)
  # Debian's draco exports a copy of stb of its own, which would serve if it came first.
  list(PREPEND understudy_modules stb)
else()
  find_path(UNDERSTUDY_STB_FOLDER stb_image.h PATH_SUFFIXES stb REQUIRED)
  target_include_directories(understudy_stb SYSTEM INTERFACE "${UNDERSTUDY_STB_FOLDER}")
endif()

if(VCPKG_TOOLCHAIN)
  set(understudy_codecs libdeflate::libdeflate_static draco::draco WebP::webp libzip::zip
                        xxHash::xxhash)
  if(TARGET libdeflate::libdeflate_shared)
    list(TRANSFORM understudy_codecs REPLACE _static _shared)
  endif()
else()
  pkg_check_modules(understudy_codecs REQUIRED IMPORTED_TARGET ${understudy_modules})
  set(understudy_codecs PkgConfig::understudy_codecs)
endif()
# libb64 comes with no package file.
find_library(UNDERSTUDY_B64 b64 REQUIRED)
list(APPEND understudy_codecs "${UNDERSTUDY_B64}")
