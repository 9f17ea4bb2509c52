add_subdirectory(generator)
add_subdirectory(mapping)
understudy_tests(rig_files)
