# Builds for the system named by ZIG_TARGET with Zig's Clang, which brings that system's headers and
# links libc++ statically. `scripts/setup.sh cross` installs it.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${ZIG_TARGET}")
if(ZIG_TARGET MATCHES windows)
  set(CMAKE_SYSTEM_NAME Windows)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

cmake_path(SET zig NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../build/zig/bin/zig")
set(CMAKE_C_COMPILER "${zig}" cc -target ${ZIG_TARGET})
set(CMAKE_CXX_COMPILER "${zig}" c++ -target ${ZIG_TARGET})
set(runtime "${CMAKE_CURRENT_LIST_DIR}/../../build/zig/lib/zig")
set(UNDERSTUDY_RUNTIME_NOTICES "${runtime}/libcxx/LICENSE.TXT")
if(ZIG_TARGET MATCHES windows)
  list(APPEND UNDERSTUDY_RUNTIME_NOTICES "${runtime}/libc/mingw/COPYING")
endif()
find_program(CMAKE_AR ar REQUIRED)
find_program(CMAKE_RANLIB ranlib REQUIRED)

# Zig adds debug information unasked, and checks to unoptimised code. It builds libc++ again for
# each level of optimisation, which takes minutes, so CMake's own trials get the final one.
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
set(flags "-O2 -g0 -fno-sanitize=undefined -ffunction-sections -fdata-sections")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # This only lets the kernels that are chosen at run time use wide registers.
  string(APPEND flags " -mevex512")
endif()
set(CMAKE_C_FLAGS_INIT "${flags}")
set(CMAKE_CXX_FLAGS_INIT "${flags}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-s -Wl,--gc-sections")
