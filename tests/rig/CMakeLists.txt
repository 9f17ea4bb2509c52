add_subdirectory(mapping)
understudy_tests(rig_files audit_test.cpp rig_file_test.cpp)
