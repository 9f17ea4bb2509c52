add_library(understudy_samples STATIC
  anatomy.cpp bodies.cpp demo.cpp figure.cpp files.cpp flesh.cpp mesh_builder.cpp names.cpp outfits.cpp
  shape.cpp walk.cpp)
target_include_directories(understudy_samples PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(understudy_samples
  PUBLIC understudy_internal PRIVATE meshoptimizer::meshoptimizer ${understudy_codecs})

add_executable(understudy-samples main.cpp)
target_link_libraries(understudy-samples PRIVATE understudy_samples)
