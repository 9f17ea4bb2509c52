understudy_tests(solver)
