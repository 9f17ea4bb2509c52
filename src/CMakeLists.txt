add_subdirectory(core)
add_subdirectory(formats)
add_subdirectory(rig)
add_subdirectory(retarget)
