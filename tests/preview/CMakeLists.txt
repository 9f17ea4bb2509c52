understudy_tests(preview preview_test.cpp)
target_link_libraries(preview_tests PRIVATE PkgConfig::stb)
