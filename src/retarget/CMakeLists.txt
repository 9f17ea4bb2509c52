understudy_sources(
  arm_pairs.cpp bake.cpp chain_ik.cpp chain_shares.cpp clip_edits.cpp contact_detection.cpp
  contacts_file.cpp cycle.cpp feet.cpp forward.cpp frames.cpp ground.cpp heading.cpp
  key_reduction.cpp layout.cpp loop_closing.cpp loop_search.cpp mirror.cpp pairing.cpp plan.cpp
  props.cpp retargeter.cpp root_motion.cpp root_path.cpp scene.cpp settings_json.cpp solve.cpp
  source_edits.cpp source_survey.cpp stage_clip.cpp stances.cpp stretches.cpp tracks.cpp
  transfer.cpp twist.cpp)
add_subdirectory(kernels)
