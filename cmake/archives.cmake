# The target understudy-archive: the program that needs no other file, with its manual and licences.
set(name "understudy-${PROJECT_VERSION}-${understudy_platform}")
set(folder "${PROJECT_BINARY_DIR}/archive/${name}")
set(dist "${PROJECT_SOURCE_DIR}/dist")
if(WIN32)
  set(packing cf "${dist}/${name}.zip" --format=zip)
else()
  set(packing czf "${dist}/${name}.tar.gz")
endif()
set(run "${CMAKE_COMMAND}" -E)
add_custom_target(understudy-archive
  COMMAND ${run} rm -rf "${folder}"
  COMMAND ${run} make_directory "${folder}" "${dist}"
  COMMAND ${run} copy $<TARGET_FILE:understudy-cli> README.md CHANGELOG.md LICENSE "${folder}"
  COMMAND ${run} copy_directory docs "${folder}/docs"
  COMMAND ${run} copy_directory "${understudy_notices}" "${folder}/licences"
  COMMAND ${run} chdir "${folder}/.." ${run} tar ${packing} "${name}"
  COMMAND ${run} copy "${PROJECT_BINARY_DIR}/understudy-blender-${PROJECT_VERSION}-${understudy_platform}.zip" "${dist}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Packing dist/${name}"
  VERBATIM)
add_dependencies(understudy-archive understudy-cli understudy-blender)
