understudy_tests(gltf read_test.cpp sample.cpp write_test.cpp)
