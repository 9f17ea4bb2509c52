# Builds WebAssembly with the Emscripten that `scripts/setup.sh web` installs.
file(GLOB emscripten "${CMAKE_CURRENT_LIST_DIR}/../../build/emscripten/lib/emscripten-*")
cmake_path(SET emscripten NORMALIZE "${emscripten}")
include("${emscripten}/cmake/Modules/Platform/Emscripten.cmake")
set(UNDERSTUDY_RUNTIME_NOTICES "${emscripten}/LICENSE" "${emscripten}/system/lib/libc/musl/COPYRIGHT")

# Threads would need headers that few hosts send.
set(CMAKE_C_FLAGS_INIT "-msimd128")
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -fwasm-exceptions")
