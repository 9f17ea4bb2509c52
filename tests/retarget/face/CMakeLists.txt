understudy_tests(face)
