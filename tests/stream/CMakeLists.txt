understudy_tests(stream)

if(TARGET understudy-c-example)
  set(demo "${PROJECT_BINARY_DIR}/tests/retarget/live/example")
  add_test(NAME CExample.Walks COMMAND understudy-c-example "${demo}/runner.glb" "${demo}/gardener.glb")
  set_tests_properties(CExample.Walks PROPERTIES
    FIXTURES_REQUIRED live_example PASS_REGULAR_EXPRESSION "\n60: .+ is at [-0-9.]+ [-0-9.]+ [-0-9.]+\n")
endif()
