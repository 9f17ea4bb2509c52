understudy_tests(fixes)
