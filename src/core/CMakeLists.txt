understudy_sources(
  clip.cpp euler.cpp files.cpp frame_rate.cpp limits.cpp math.cpp skeleton.cpp skinning.cpp
  slots.cpp text.cpp)
