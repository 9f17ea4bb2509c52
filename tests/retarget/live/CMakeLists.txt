understudy_tests(live live_test.cpp)

set(demo "${CMAKE_CURRENT_BINARY_DIR}/example")
add_test(NAME LiveExample.Samples COMMAND understudy-samples "${demo}")
add_test(NAME LiveExample.Walks COMMAND understudy-live-example "${demo}/runner.glb" "${demo}/gardener.glb")
set_tests_properties(LiveExample.Samples PROPERTIES FIXTURES_SETUP live_example)
set_tests_properties(LiveExample.Walks PROPERTIES
  FIXTURES_REQUIRED live_example PASS_REGULAR_EXPRESSION "\n60: hips at [-0-9.]+ 0\\.[4-9][0-9]+ [1-3]\\.")
