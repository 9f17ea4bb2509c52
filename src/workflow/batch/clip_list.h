// The JSON form of a job's listed clips, each with a name and settings of its own.
#pragma once
#include <filesystem>
#include <vector>

#include "workflow/batch/job.h"

namespace understudy {

/// Rig files are named relative to `path`. These throw Error.
std::vector<ListedClip> read_clip_list(const std::filesystem::path& path);
void write_clip_list(const std::filesystem::path& path, const std::vector<ListedClip>& clips);

/// The JSON that makes `settings` of `common`.
std::string settings_over(const Settings& common, const Settings& settings);

}  // namespace understudy
