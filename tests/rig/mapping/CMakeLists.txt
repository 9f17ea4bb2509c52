understudy_tests(mapping answer_key_test.cpp test_rig.cpp)
target_link_libraries(mapping_tests PRIVATE nlohmann_json::nlohmann_json)
