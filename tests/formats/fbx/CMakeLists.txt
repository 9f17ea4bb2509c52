understudy_tests(fbx
  appearance_test.cpp corpus_test.cpp exporters_test.cpp fbx_text.cpp read_test.cpp write_test.cpp)
target_link_libraries(fbx_tests PRIVATE understudy_stb)
