// From what the user names to an asset and its rig.
#pragma once
#include <filesystem>
#include <string>

#include "understudy/rig.h"

namespace understudy {

/// The user's say in how a file's skeleton is described. Empty members are automatic.
struct RigChoice {
  std::filesystem::path rig_file;
  std::string pose;  ///< As RigSpec::pose.
  std::filesystem::path pose_file;
};

struct RiggedAsset {
  Asset asset;
  Rig rig;
};

/// Throws Error.
Rig describe_rig(const Asset& asset, const RigChoice& choice);

RiggedAsset load_character(const std::string& file, const RigChoice& choice);

}  // namespace understudy
