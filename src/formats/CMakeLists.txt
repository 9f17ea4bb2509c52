understudy_sources(add_root.cpp clips_to_write.cpp foreign.cpp formats.cpp images.cpp losses.cpp
  rebuild.cpp)
add_subdirectory(acclaim)
add_subdirectory(bvh)
add_subdirectory(fbx)
add_subdirectory(gltf)
add_subdirectory(mmd)
add_subdirectory(smpl)
