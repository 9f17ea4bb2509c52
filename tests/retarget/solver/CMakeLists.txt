understudy_tests(solver body_test.cpp feet_test.cpp transfer_test.cpp)
