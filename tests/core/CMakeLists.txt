understudy_tests(core files_test.cpp math_test.cpp text_test.cpp)
