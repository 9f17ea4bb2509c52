understudy_sources(
  align.cpp anatomy.cpp body_shape.cpp body_tree.cpp feet.cpp hull.cpp mannequin.cpp surface.cpp corrected_mapping.cpp joint_names.cpp motion_evidence.cpp
  poses.cpp recover.cpp reference.cpp rig.cpp rig_file.cpp stage.cpp)
understudy_sources(audit.cpp audit_bends.cpp skeleton_print.cpp)
add_subdirectory(mapping)
