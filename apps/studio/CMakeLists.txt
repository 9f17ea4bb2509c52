# What the page asks for, whether over HTTP or in a browser's worker.
add_library(understudy_requests STATIC EXCLUDE_FROM_ALL
  server/api.cpp server/catalogue.cpp server/export_plan.cpp server/exporter.cpp server/model_view.cpp
  server/order.cpp server/packet.cpp server/project_text.cpp server/projects.cpp server/rig_view.cpp
  server/solving.cpp server/system.cpp server/workspace.cpp)
target_include_directories(understudy_requests PUBLIC server PRIVATE ../../samples)
target_link_libraries(understudy_requests PRIVATE understudy_front $<LINK_ONLY:understudy_samples>)
# As one unit, the files that speak JSON parse its header once.
set_target_properties(understudy_requests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(server/system.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(EMSCRIPTEN)
  return()
endif()

# The studio, or where its tools are missing a stand-in that says so.
set(web "${CMAKE_CURRENT_SOURCE_DIR}/web")
if(UNDERSTUDY_STUDIO)
  find_program(NODE node)
  # Debian's package has a pkg-config file, and vcpkg's and Homebrew's a CMake one.
  if(NOT TARGET httplib::httplib)
    find_package(httplib CONFIG QUIET)
  endif()
  if(NOT TARGET httplib::httplib AND PKG_CONFIG_FOUND)
    pkg_check_modules(cpp_httplib QUIET IMPORTED_TARGET cpp-httplib)
  endif()
endif()

set(absent "")
if(NOT UNDERSTUDY_STUDIO)
  set(absent "UNDERSTUDY_STUDIO was off")
elseif(NOT TARGET httplib::httplib AND NOT TARGET PkgConfig::cpp_httplib)
  set(absent "cpp-httplib was not found")
elseif(NOT NODE)
  set(absent "Node.js was not found")
elseif(NOT EXISTS "${web}/node_modules/esbuild")
  set(absent "npm ci had not been run in apps/studio/web")
endif()

add_library(understudy_studio STATIC)
target_include_directories(understudy_studio PUBLIC server)
target_link_libraries(understudy_studio PRIVATE understudy_front)
if(absent)
  message(STATUS "Building without the studio, as ${absent}")
  target_sources(understudy_studio PRIVATE server/absent.cpp)
  target_compile_definitions(understudy_studio PRIVATE "UNDERSTUDY_NO_STUDIO=\"${absent}\"")
  return()
endif()

set(page "${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp")
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS "${web}/src/*" "${PROJECT_SOURCE_DIR}/bindings/js/src/*")
add_custom_command(
  OUTPUT "${page}"
  COMMAND "${NODE}" build.mjs "${page}"
  DEPENDS ${page_sources} "${web}/build.mjs" "${web}/bundle.mjs" "${web}/package-lock.json"
  WORKING_DIRECTORY "${web}"
  COMMENT "Bundling the studio's page"
  VERBATIM)

target_sources(understudy_studio PRIVATE server/http.cpp "${page}")
target_link_libraries(understudy_studio PRIVATE understudy_requests Threads::Threads
  $<IF:$<TARGET_EXISTS:httplib::httplib>,httplib::httplib,PkgConfig::cpp_httplib>)
set_target_properties(understudy_studio PROPERTIES UNITY_BUILD OFF)
