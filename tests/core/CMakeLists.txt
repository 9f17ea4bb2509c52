understudy_tests(core)
