if(MSVC)
  add_compile_options(/utf-8 /bigobj /Zc:preprocessor)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX _FILE_OFFSET_BITS=64)
endif()

# Only on request, so that a newer compiler's warnings trouble no user's build.
if(UNDERSTUDY_WERROR)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
  if(MSVC)
    add_compile_options(/W4)
  else()
    # Designated initialisers leave members at their defaults on purpose.
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  endif()
endif()

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

# The platform in the names of packages, as Blender spells it.
string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
string(REPLACE darwin macos system "${system}")
set(processor "${CMAKE_SYSTEM_PROCESSOR}")
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
  list(GET CMAKE_OSX_ARCHITECTURES 0 processor)
endif()
string(TOLOWER "${processor}" processor)
string(REGEX REPLACE "^(x86_64|amd64)$" x64 processor "${processor}")
string(REPLACE aarch64 arm64 processor "${processor}")
set(understudy_platform "${system}-${processor}")
