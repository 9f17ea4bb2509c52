understudy_tests(library library_test.cpp)
