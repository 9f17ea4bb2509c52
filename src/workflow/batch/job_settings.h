// A settings file with a "job" section: all that a run needs but its clips, characters and output.
#pragma once
#include <filesystem>

#include "workflow/batch/job.h"

namespace understudy {

/// Lays the file over `job`. Throws Error.
void read_job_settings(const std::filesystem::path& path, Job& job);
/// Rig, pose, skeleton and contacts files are named relative to `path`. Throws Error.
void write_job_settings(const std::filesystem::path& path, const Job& job);
/// Whether the file's "job" section holds anything but defaults. Throws Error.
bool asks_for_a_job(const std::filesystem::path& path);

}  // namespace understudy
