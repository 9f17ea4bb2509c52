understudy_sources(
  clip.cpp clip_check.cpp encodings.cpp euler.cpp files.cpp filters.cpp frame_rate.cpp json.cpp
  limits.cpp math.cpp mesh_check.cpp png.cpp skeleton.cpp skinning.cpp slots.cpp suggest.cpp text.cpp)
understudy_sources(file_draft.cpp)
