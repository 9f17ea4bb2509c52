if(MSVC)
  add_compile_options(/W4 /utf-8)
else()
  # Designated initialisers leave members at their defaults on purpose.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endif()
set(CMAKE_COMPILE_WARNING_AS_ERROR ${UNDERSTUDY_WERROR})

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()
