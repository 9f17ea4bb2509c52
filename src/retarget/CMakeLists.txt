understudy_sources(links_to_body.cpp links_to_floor.cpp links_together.cpp)
understudy_sources(
  arm_controls.cpp arm_solver.cpp bake.cpp chain_ik.cpp chain_shares.cpp clip_edits.cpp
  contact_detection.cpp contacts_file.cpp cycle.cpp foot_path.cpp ground.cpp hand_links.cpp
  legs.cpp pairing.cpp props.cpp resting.cpp retargeter.cpp settings_json.cpp soles.cpp
  source_survey.cpp transfer.cpp twist.cpp two_bone_ik.cpp)
understudy_sources(
  heading.cpp key_reduction.cpp loop_closing.cpp loop_search.cpp mirror.cpp root_motion.cpp
  root_path.cpp source_edits.cpp stage_clip.cpp)
