understudy_tests(check)
