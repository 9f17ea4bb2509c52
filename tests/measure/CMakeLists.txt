understudy_tests(measure)
