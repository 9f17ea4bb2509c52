understudy_tests(library library_test.cpp)
understudy_tests(batch batch_test.cpp)
