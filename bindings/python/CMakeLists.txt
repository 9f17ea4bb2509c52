find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(understudy-python MODULE NO_EXTRAS calls.cpp module.cpp motion.cpp)
target_link_libraries(understudy-python PRIVATE understudy_front)
target_compile_definitions(understudy-python PRIVATE "UNDERSTUDY_VERSION=\"${PROJECT_VERSION}\"")
# Nothing of the library is exported, so it cannot clash with another module's.
target_link_options(understudy-python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
# It only passes arguments on, and pybind11 builds far faster unoptimised.
set_source_files_properties(module.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# With PYTHONPATH=build/python, the package works where it is built.
set(package "${PROJECT_BINARY_DIR}/python/understudy")
set_target_properties(understudy-python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS understudy/*.py understudy/*.pyi understudy/py.typed)
foreach(module IN LISTS modules)
  configure_file("${module}" "${package}/" COPYONLY)
endforeach()

install(TARGETS understudy-python DESTINATION understudy COMPONENT python EXCLUDE_FROM_ALL)
