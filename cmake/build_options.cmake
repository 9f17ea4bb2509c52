if(MSVC)
  add_compile_options(/utf-8 /bigobj /Zc:preprocessor)
  add_compile_definitions(NOMINMAX)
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
