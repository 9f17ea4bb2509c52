set(zip "${PROJECT_BINARY_DIR}/understudy-blender-${PROJECT_VERSION}-${understudy_platform}.zip")
file(GLOB modules CONFIGURE_DEPENDS understudy_blender/*.py understudy_blender/*.json)
add_custom_command(OUTPUT "${zip}"
  COMMAND "${CMAKE_COMMAND}" "-DZIP=${zip}" "-DEXECUTABLE=$<TARGET_FILE:understudy-cli>"
          "-DVERSION=${PROJECT_VERSION}" "-DPLATFORM=${understudy_platform}"
          "-DVCPKG_PREFIX=${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}"
          "-DNOTICES=${understudy_notices}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/pack.cmake"
  DEPENDS understudy-cli ${modules} blender_manifest.toml.in pack.cmake
  COMMENT "Packing the Blender add-on"
  VERBATIM)
add_custom_target(understudy-blender ALL DEPENDS "${zip}")
