if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(understudy-cli ${sources})
# As one unit, CLI11 is parsed once.
set_target_properties(understudy-cli PROPERTIES OUTPUT_NAME understudy UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(understudy-cli PRIVATE understudy_front understudy_studio CLI11::CLI11)
target_compile_definitions(understudy-cli PRIVATE "UNDERSTUDY_VERSION=\"${PROJECT_VERSION}\"")
if(NOT UNDERSTUDY_SOURCES)
  find_path(UNDERSTUDY_ASIO_FOLDER asio/io_context.hpp REQUIRED)
  target_include_directories(understudy-cli SYSTEM PRIVATE "${UNDERSTUDY_ASIO_FOLDER}")
endif()
if(WIN32)
  target_link_libraries(understudy-cli PRIVATE shell32 shlwapi ws2_32 mswsock)
endif()
# Windows' headers define common words as macros, so they stay out of the unit.
set_source_files_properties(launch.cpp udp.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(NOT UNDERSTUDY_INSTALL)
  return()
endif()
install(TARGETS understudy-cli COMPONENT program)
if(WIN32 OR CMAKE_CROSSCOMPILING)
  return()
endif()

# The program writes its own manual and completions, so that they cannot go stale.
set(manual "${CMAKE_CURRENT_BINARY_DIR}/manual")
add_custom_command(
  OUTPUT "${manual}/understudy.1.gz" "${manual}/understudy.bash" "${manual}/_understudy"
  COMMAND understudy-cli --write-manual "${manual}"
  COMMAND gzip -9nf "${manual}/understudy.1"
  DEPENDS understudy-cli
  COMMENT "Writing the manual page and the shell completions"
  VERBATIM)
add_custom_target(understudy-manual ALL DEPENDS "${manual}/understudy.1.gz")
install(FILES "${manual}/understudy.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1"
  COMPONENT program)
install(FILES "${manual}/understudy.bash" RENAME understudy COMPONENT program
  DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions")
# Debian's zsh looks in a folder of its own for what packages bring.
set(zsh_folder site-functions)
if(EXISTS /etc/debian_version AND CMAKE_INSTALL_PREFIX STREQUAL "/usr")
  set(zsh_folder vendor-completions)
endif()
install(FILES "${manual}/_understudy" DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/zsh/${zsh_folder}"
  COMPONENT program)
