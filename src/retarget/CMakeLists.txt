understudy_sources(
  arm_controls.cpp arm_solver.cpp bake.cpp chain_ik.cpp chain_shares.cpp clip_edits.cpp
  contact_detection.cpp contacts_file.cpp cycle.cpp foot_path.cpp ground.cpp hand_links.cpp
  heading.cpp key_reduction.cpp legs.cpp links_to_body.cpp links_to_floor.cpp links_together.cpp
  loop_closing.cpp loop_search.cpp mirror.cpp pairing.cpp props.cpp resting.cpp retargeter.cpp
  root_motion.cpp root_path.cpp settings_json.cpp soles.cpp source_edits.cpp source_survey.cpp
  stage_clip.cpp transfer.cpp twist.cpp two_bone_ik.cpp)
