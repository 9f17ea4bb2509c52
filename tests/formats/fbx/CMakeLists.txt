understudy_tests(fbx corpus_test.cpp fbx_text.cpp read_test.cpp write_test.cpp)
