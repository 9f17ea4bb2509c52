understudy_tests(edits
  key_reduction_test.cpp loop_test.cpp mirror_test.cpp root_motion_test.cpp timing_test.cpp)
