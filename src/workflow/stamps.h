// What an output folder remembers of its files, so that a second run can skip them. There is one
// small file for each, so shards share a folder without locks.
#pragma once
#include <filesystem>
#include <string>

#include "workflow/job.h"

namespace understudy {

/// Records that `clip.output` and its picture, as they are now, were made from what `key` is the
/// digest of. Throws Error.
void write_stamp(const ClipSummary& clip, const std::string& key);

/// If `clip.output` and its picture are still what `key` gave, fills in the rest of `clip`.
bool recall_stamp(ClipSummary& clip, const std::string& key);

/// Deletes the half-written hidden files that a killed run has left in an output folder.
void sweep_drafts(const std::filesystem::path& folder);

}  // namespace understudy
