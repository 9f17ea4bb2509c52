# Blender's name for the platform that the bundled executable runs on.
string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
string(REPLACE darwin macos system "${system}")
set(processor "${CMAKE_SYSTEM_PROCESSOR}")
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
  list(GET CMAKE_OSX_ARCHITECTURES 0 processor)
endif()
string(TOLOWER "${processor}" processor)
string(REGEX REPLACE "^(x86_64|amd64)$" x64 processor "${processor}")
string(REPLACE aarch64 arm64 processor "${processor}")
set(platform "${system}-${processor}")

set(zip "${PROJECT_BINARY_DIR}/understudy-blender-${PROJECT_VERSION}-${platform}.zip")
file(GLOB modules CONFIGURE_DEPENDS understudy_blender/*.py understudy_blender/*.json)
add_custom_command(OUTPUT "${zip}"
  COMMAND "${CMAKE_COMMAND}" "-DZIP=${zip}" "-DEXECUTABLE=$<TARGET_FILE:understudy-cli>"
          "-DVERSION=${PROJECT_VERSION}" "-DPLATFORM=${platform}"
          "-DVCPKG_PREFIX=${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/pack.cmake"
  DEPENDS understudy-cli ${modules} blender_manifest.toml.in pack.cmake
  COMMENT "Packing the Blender add-on"
  VERBATIM)
add_custom_target(understudy-blender ALL DEPENDS "${zip}")
