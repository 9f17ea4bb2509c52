add_subdirectory(mapping)
