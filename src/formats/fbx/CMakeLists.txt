understudy_sources(
  appearance.cpp ascii.cpp ascii_types.cpp bake.cpp binary.cpp build.cpp build_meshes.cpp chain.cpp
  curve.cpp draft.cpp edit.cpp evaluator.cpp geometry.cpp keys.cpp materials.cpp objects.cpp
  read.cpp record.cpp scene.cpp skeleton.cpp skins.cpp takes.cpp textures.cpp write.cpp
  write_clip.cpp)
