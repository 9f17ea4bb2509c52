understudy_sources(
  attachments.cpp extra_chains.cpp fingers.cpp joint_tree.cpp limbs.cpp mapper.cpp names.cpp
  quadruped.cpp short_limbs.cpp sides.cpp trunk.cpp vocabulary.cpp)
