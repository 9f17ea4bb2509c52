add_executable(understudy-live-example live.cpp)
target_link_libraries(understudy-live-example PRIVATE understudy::understudy)
