# Highway reads this source once for each instruction set, so it cannot be part of a larger unit.
add_library(kernel_probes STATIC probes.cpp)
target_include_directories(kernel_probes PRIVATE ../..)
target_link_libraries(kernel_probes PRIVATE understudy_internal hwy::hwy)

understudy_tests(kernels fk_test.cpp plain_fk.cpp steps_test.cpp whole_test.cpp)
target_link_libraries(kernels_tests PRIVATE kernel_probes)
