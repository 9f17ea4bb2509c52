understudy_tests(core encodings_test.cpp files_test.cpp math_test.cpp text_test.cpp)
