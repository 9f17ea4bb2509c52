understudy_tests(base)
