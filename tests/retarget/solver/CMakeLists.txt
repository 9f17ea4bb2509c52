understudy_tests(solver body_test.cpp feet_test.cpp odd_input_test.cpp reference_test.cpp transfer_test.cpp)
