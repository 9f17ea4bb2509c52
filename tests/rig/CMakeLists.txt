add_subdirectory(mapping)
understudy_tests(rig_files)
