understudy_tests(samples samples_test.cpp)
