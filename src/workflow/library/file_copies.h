// Copies of users' files that still open where they are put. All of it throws Error.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "understudy/rig.h"

namespace understudy {

struct Copy {
  std::filesystem::path file;
  std::vector<std::string> lacking;  ///< The side files that were not found.
};

/// Copies the asset's file into `folder` or below, with its textures and buffers around it as they
/// were.
Copy copy_with_side_files(const Asset& asset, const std::filesystem::path& folder);

/// `spec` with copies of its pose files below `folder`, as a rig file may name only those near it.
RigSpec with_pose_files_in(const std::filesystem::path& folder, RigSpec spec);

}  // namespace understudy
