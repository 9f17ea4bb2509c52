// What an output folder remembers of its files, so that a second run can skip them, and replaces
// only its own. There is one small file for each, so shards share a folder without locks.
#pragma once
#include <filesystem>
#include <functional>
#include <string>

#include "understudy/job.h"

namespace understudy {

/// An input is the same as before if it is in the same place, or has the same content. Both are
/// digests, so a stamp names no folder.
struct Identity {
  std::string place;
  std::string content;
};

/// Of `file`, or of its `part`, as seen from the output's `folder`.
std::string digest_of_place(const std::filesystem::path& file, const std::filesystem::path& folder,
                            const std::string& part = {});

/// What a result was made of.
struct Ingredients {
  Identity clip;
  Identity character;
  const Skeleton* skeleton = nullptr;  ///< The character's; a stamp of version 1 knows no more.
  std::string provenance;              ///< Of the clip, for a format that has no place for it.
};

/// Records that `clip.output` and its picture, as they are now, were made from what `key` is the
/// digest of. With no key, they are ours but never up to date. Throws Error.
void write_stamp(const ClipSummary& clip, const std::string& key, const Ingredients& ingredients);

/// If `clip.output` and its picture are still what `key` gave, fills in the rest of `clip`.
bool recall_stamp(ClipSummary& clip, const std::string& key);

/// None unless the file is as we wrote it.
std::optional<std::string> stamped_provenance(const std::filesystem::path& file);

/// Has `write` make `file`, whose name we chose. Unless `force`, this replaces only our own,
/// unchanged result from the same ingredients, or the very bytes. Throws Error.
void write_own_file(const std::filesystem::path& file, const Ingredients& ingredients, bool force,
                    const std::function<void(const std::filesystem::path&)>& write);

/// Deletes the half-written hidden files that a killed run has left in an output folder.
void sweep_drafts(const std::filesystem::path& folder);

}  // namespace understudy
