understudy_sources()
set_source_files_properties(digest.cpp TARGET_DIRECTORY understudy PROPERTIES
  COMPILE_DEFINITIONS "UNDERSTUDY_VERSION=\"${PROJECT_VERSION}\"")
