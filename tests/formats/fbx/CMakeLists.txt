understudy_tests(fbx)
target_link_libraries(fbx_tests PRIVATE understudy_stb)
