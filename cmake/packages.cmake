# What cpack makes: two Debian packages on Linux, and one archive elsewhere.
set(CPACK_PACKAGE_CONTACT "The Understudy maintainers" CACHE STRING "A package's Maintainer field")
set(CPACK_COMPONENTS_ALL program library)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(APPLE)
  set(CPACK_GENERATOR TGZ)
else()
  set(CPACK_GENERATOR DEB)
endif()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME understudy)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "xdg-utils, www-browser")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "Puts motion made for one skeleton on another character. This package has the\ncommand line and the studio.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libunderstudy-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
  "libb64-dev, libdeflate-dev, libdraco-dev, libfmt-dev, libglm-dev, libhwy-dev, libmeshoptimizer-dev, liboscpack-dev, libstb-dev, libwebp-dev, libxxhash-dev, libzip-dev, pkgconf")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
  "Puts motion made for one skeleton on another character. This package has the\nstatic C++ library, its headers and its CMake package.")

include(CPack)
