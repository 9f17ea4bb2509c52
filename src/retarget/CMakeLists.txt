understudy_sources(
  bake.cpp chain_shares.cpp limb_goals.cpp pairing.cpp retargeter.cpp settings_json.cpp
  source_survey.cpp transfer.cpp twist.cpp two_bone_ik.cpp)
