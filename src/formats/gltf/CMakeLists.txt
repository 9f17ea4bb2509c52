understudy_sources(
  accessors.cpp animation.cpp bind_frame.cpp document.cpp draco.cpp draft.cpp json.cpp
  materials.cpp mesh_builder.cpp meshes.cpp nodes.cpp reader.cpp repack.cpp timing.cpp
  with_root.cpp write_character.cpp write_clips.cpp write_vrma.cpp writer.cpp)
