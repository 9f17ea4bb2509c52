understudy_tests(bvh)
