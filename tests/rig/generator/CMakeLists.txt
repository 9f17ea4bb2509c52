# Optimised, unlike the tests: fitting goes through tens of thousands of rigs.
add_library(rig_generator STATIC
  answers.cpp assemble.cpp biped.cpp extras.cpp hands.cpp naming.cpp posing.cpp quadruped.cpp)
target_include_directories(rig_generator PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(rig_generator PUBLIC understudy_internal)
set_target_properties(rig_generator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(understudy-fit fit.cpp)
target_link_libraries(understudy-fit PRIVATE rig_generator)
