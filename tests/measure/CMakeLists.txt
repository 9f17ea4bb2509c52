understudy_tests(measure joints_test.cpp review_test.cpp skin_test.cpp)
