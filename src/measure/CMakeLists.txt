understudy_sources(
  assessment.cpp bones.cpp comparison.cpp figures.cpp flesh.cpp footing.cpp joint_figures.cpp
  performance.cpp skin_figures.cpp solid.cpp)
