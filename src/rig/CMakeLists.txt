understudy_sources()
add_subdirectory(mapping)
