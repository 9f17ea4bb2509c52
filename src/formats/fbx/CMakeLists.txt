understudy_sources(
  ascii.cpp ascii_types.cpp bake.cpp binary.cpp chain.cpp curve.cpp draft.cpp evaluator.cpp
  geometry.cpp keys.cpp objects.cpp read.cpp record.cpp scene.cpp skeleton.cpp skins.cpp takes.cpp
  textures.cpp write.cpp write_clip.cpp)
