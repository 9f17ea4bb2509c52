# One WebAssembly module serves the npm package and the studio in a browser. Other builds with
# tests compile it too, for the warnings and the linter.
add_library(understudy_module OBJECT calls.cpp module.cpp)
target_link_libraries(understudy_module PUBLIC understudy_requests understudy_front)
set_target_properties(understudy_module PROPERTIES UNITY_BUILD ON)
if(NOT EMSCRIPTEN)
  return()
endif()

add_executable(understudy-wasm)
set_target_properties(understudy-wasm PROPERTIES OUTPUT_NAME understudy)
target_link_libraries(understudy-wasm PRIVATE understudy_module)
# Sizes and offsets are signed in many places, so the memory ends at 2 GB. Linking at -O1 leaves out
# wasm-opt, of which conda-forge has a version too old for its Emscripten.
target_link_options(understudy-wasm PRIVATE -O1 -Wl,--strip-all -Wno-version-check --no-entry -lidbfs.js
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sINITIAL_MEMORY=64MB -sSTACK_SIZE=4MB
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sDYNAMIC_EXECUTION=0
  -sINCOMING_MODULE_JS_API=wasmBinary,locateFile -sEXPORTED_RUNTIME_METHODS=FS,IDBFS,HEAPU8
  -sEXPORTED_FUNCTIONS=_understudy_room,_understudy_call,_understudy_reply,_understudy_reply_size)

find_program(NODE node REQUIRED)
add_custom_target(understudy-web ALL
  COMMAND "${NODE}" site.mjs "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${understudy_notices}" "${PROJECT_SOURCE_DIR}/dist/web"
  COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/build.mjs" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
          "${understudy_notices}" "${PROJECT_SOURCE_DIR}/dist/npm" ${PROJECT_VERSION}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/apps/studio/web"
  COMMENT "Writing dist/web and dist/npm"
  VERBATIM)
add_dependencies(understudy-web understudy-wasm)
