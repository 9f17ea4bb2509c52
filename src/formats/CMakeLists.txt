understudy_sources(formats.cpp)
add_subdirectory(bvh)
add_subdirectory(fbx)
add_subdirectory(gltf)
