understudy_tests(gltf)
