understudy_sources()
add_subdirectory(kernels)
