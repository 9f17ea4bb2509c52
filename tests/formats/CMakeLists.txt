understudy_tests(formats acclaim_test.cpp convert_test.cpp foreign_test.cpp mmd_test.cpp
  smpl_test.cpp)
add_subdirectory(bvh)
add_subdirectory(fbx)
add_subdirectory(gltf)
