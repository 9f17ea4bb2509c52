find_package(CLI11 REQUIRED)

add_executable(understudy-cli
  character.cpp check.cpp convert.cpp heap.cpp inspect.cpp main.cpp manual.cpp map.cpp
  preview.cpp progress_bar.cpp retarget.cpp studio.cpp terminal.cpp)
set_target_properties(understudy-cli PROPERTIES OUTPUT_NAME understudy)
target_link_libraries(understudy-cli PRIVATE understudy_internal understudy_studio CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS "UNDERSTUDY_VERSION=\"${PROJECT_VERSION}\"")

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
