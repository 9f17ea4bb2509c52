understudy_tests(edits)
