understudy_tests(formats)
add_subdirectory(bvh)
add_subdirectory(fbx)
add_subdirectory(gltf)
