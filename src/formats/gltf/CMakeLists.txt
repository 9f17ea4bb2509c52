understudy_sources(accessors.cpp animation.cpp bind_frame.cpp document.cpp draft.cpp json.cpp
  meshes.cpp nodes.cpp reader.cpp repack.cpp timing.cpp write_character.cpp write_clips.cpp
  writer.cpp)
