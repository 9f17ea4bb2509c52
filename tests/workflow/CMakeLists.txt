understudy_tests(workflow)
