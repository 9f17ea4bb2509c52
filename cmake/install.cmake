# The "library" component: the archives, their headers, and the package for find_package.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/understudy")
install(TARGETS ${understudy_libraries} understudy_tools ${understudy_shared} EXPORT understudy-targets
  ARCHIVE COMPONENT library
  LIBRARY COMPONENT library
  RUNTIME COMPONENT library
  FILE_SET HEADERS COMPONENT library
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT understudy-targets NAMESPACE understudy::
  DESTINATION "${package_folder}" COMPONENT library)

list(JOIN understudy_packages " " understudy_package_words)
list(JOIN understudy_modules " " understudy_module_words)
configure_file(cmake/understudy-config.cmake.in package/understudy-config.cmake @ONLY)
write_basic_package_version_file(package/understudy-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${package_folder}"
  COMPONENT library)

# Our licence, and those of the libraries that may be compiled in or bundled.
if(VCPKG_TOOLCHAIN)
  file(GLOB notices "${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share/*/copyright")
else()
  set(notices libb64-dev libutfcpp-dev libxxhash-dev libzip-dev liboscpack-dev libasio-dev
              libcli11-dev libdeflate-dev libdraco-dev libfast-float-dev libfmt-dev libglm-dev
              libhwy-dev libmeshoptimizer-dev libstb-dev libwebp-dev nlohmann-json3-dev pybind11-dev)
  list(TRANSFORM notices REPLACE ".+" "/usr/share/doc/\\0/copyright")
  file(GLOB notices ${notices})
endif()
function(understudy_install_licences component folder)
  install(FILES LICENSE DESTINATION "${folder}" RENAME copyright COMPONENT ${component} ${ARGN})
  foreach(notice IN LISTS notices)
    cmake_path(GET notice PARENT_PATH package)
    cmake_path(GET package FILENAME package)
    file(REAL_PATH "${notice}" notice)
    install(FILES "${notice}" DESTINATION "${folder}/licences" RENAME "${package}.txt"
      COMPONENT ${component} ${ARGN})
  endforeach()
endfunction()
understudy_install_licences(library "${CMAKE_INSTALL_DATAROOTDIR}/doc/libunderstudy-dev")
if(UNDERSTUDY_PROGRAMS)
  understudy_install_licences(program "${CMAKE_INSTALL_DOCDIR}")
  install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT program)
  install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT program)
endif()
if(UNDERSTUDY_PYTHON)
  understudy_install_licences(python understudy EXCLUDE_FROM_ALL)
endif()
