understudy_tests(samples)
