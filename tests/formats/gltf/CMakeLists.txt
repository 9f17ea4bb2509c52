understudy_tests(gltf appearance_test.cpp read_test.cpp sample.cpp write_test.cpp)
