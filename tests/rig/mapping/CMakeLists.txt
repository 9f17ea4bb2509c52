understudy_tests(mapping
  answer_key_test.cpp bodies_test.cpp corpus_test.cpp test_rig.cpp variations_test.cpp)
target_link_libraries(mapping_tests PRIVATE nlohmann_json::nlohmann_json)
