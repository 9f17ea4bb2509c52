understudy_tests(bvh bvh_test.cpp)
