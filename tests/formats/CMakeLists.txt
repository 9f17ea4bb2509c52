understudy_tests(formats convert_test.cpp)
add_subdirectory(bvh)
add_subdirectory(fbx)
add_subdirectory(gltf)
