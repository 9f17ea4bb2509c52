// Copies of users' files that still open where they are put. All of it throws Error.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "understudy/rig.h"

namespace understudy {

/// Copies the asset's file to `copy`, with its textures and buffers. Returns the side files that
/// the copy lacks.
std::vector<std::string> copy_with_side_files(const Asset& asset,
                                              const std::filesystem::path& copy);

void copy_pose_file(const std::filesystem::path& file, const std::filesystem::path& copy);

/// `spec` with copies of its pose files below `folder`, as a rig file may name only those near it.
RigSpec with_pose_files_in(const std::filesystem::path& folder, RigSpec spec);

}  // namespace understudy
