add_executable(understudy-live-example live.cpp)
target_link_libraries(understudy-live-example PRIVATE understudy::understudy)

add_executable(understudy-retarget-example cmake_project/retarget.cpp)
target_link_libraries(understudy-retarget-example PRIVATE understudy::understudy)
