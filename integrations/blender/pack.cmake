# Packs the add-on, the executable and the libraries that it loads into ZIP. CMakeLists.txt runs it.
cmake_minimum_required(VERSION 3.25)

set(here "${CMAKE_CURRENT_LIST_DIR}")
set(folder "${CMAKE_CURRENT_BINARY_DIR}/understudy_blender")
file(REMOVE_RECURSE "${folder}")

file(GLOB modules "${here}/understudy_blender/*.py" "${here}/understudy_blender/*.json")
file(COPY ${modules} "${here}/../../LICENSE" DESTINATION "${folder}")
configure_file("${here}/blender_manifest.toml.in" "${folder}/blender_manifest.toml" @ONLY)
file(READ "${folder}/__init__.py" text)
string(REPLACE "." ", " numbers "${VERSION}")
string(REPLACE "(0, 0, 0)" "(${numbers})" text "${text}")
file(WRITE "${folder}/__init__.py" "${text}")

file(COPY "${EXECUTABLE}" DESTINATION "${folder}/bin")
# An executable that was built from its libraries' sources needs no other file.
if(NOTICES)
  file(COPY "${NOTICES}/" DESTINATION "${folder}/licences")
  file(ARCHIVE_CREATE OUTPUT "${ZIP}" PATHS understudy_blender FORMAT zip)
  return()
endif()

# The C and C++ runtimes are the system's.
file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES "${EXECUTABLE}"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so" "^/usr/lib/"
                      "^/System/" "^(api|ext)-ms-"
  POST_EXCLUDE_REGEXES "[Ss]ystem32")
foreach(library IN LISTS libraries)
  # By content, since a zip install does not make links.
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" real)
  file(COPY_FILE "${real}" "${folder}/bin/${name}")
endforeach()

# Licence notices come from the packages: vcpkg's, or else Debian's.
file(GLOB notices "${VCPKG_PREFIX}/share/*/copyright")
find_program(dpkg_query dpkg-query)
if(NOT notices AND dpkg_query)
  set(packages libcli11-dev libfast-float-dev libglm-dev libhwy-dev libstb-dev
               libutfcpp-dev nlohmann-json3-dev)
  list(TRANSFORM libraries REPLACE "^.*/" "*/" OUTPUT_VARIABLE patterns)
  execute_process(COMMAND "${dpkg_query}" --search ${patterns} OUTPUT_VARIABLE owners ERROR_QUIET)
  string(REGEX REPLACE ":[^\n]*\n" ";" owners "${owners}")
  list(APPEND packages ${owners})
  list(TRANSFORM packages REPLACE ".+" "/usr/share/doc/\\0/copyright")
  file(GLOB notices ${packages})
endif()
if(NOT notices)
  message(WARNING "No licence notices were found for the libraries: add them before sharing ${ZIP}")
endif()
file(MAKE_DIRECTORY "${folder}/licences")
foreach(notice IN LISTS notices)
  cmake_path(GET notice PARENT_PATH package)
  cmake_path(GET package FILENAME package)
  file(READ "${notice}" text)
  file(WRITE "${folder}/licences/${package}.txt" "${text}")
  # Debian only points to the text of a common licence.
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" common "${text}")
  foreach(licence IN LISTS common)
    if(EXISTS "${licence}")
      cmake_path(GET licence FILENAME name)
      file(REAL_PATH "${licence}" real)
      file(COPY_FILE "${real}" "${folder}/licences/${name}.txt")
    endif()
  endforeach()
endforeach()

file(ARCHIVE_CREATE OUTPUT "${ZIP}" PATHS understudy_blender FORMAT zip)
