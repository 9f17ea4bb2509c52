// Where a job's files go, and what its clips are called.
#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "understudy/asset.h"
#include "understudy/files.h"
#include "understudy/job.h"

namespace understudy {

/// That of an output file, or for a folder that of `format`, which may be empty. In lower case and
/// with its dot. Throws Error if the two disagree.
std::string stated_extension(const std::filesystem::path& output, const std::string& format);

/// Whether a take's name is only an exporter's default. `is_alone`: its file has no other.
bool says_nothing(const std::string& take, bool is_alone);

/// A clip's own name, or its file's where the name is only an exporter's default.
std::string telling_name(const std::string& take, const std::filesystem::path& file, bool is_alone);

/// At most that many bytes of UTF-8 text, cut between two letters.
std::string_view first_bytes(std::string_view text, std::size_t most);

/// Gives every clip the same keyed parts, since engines let an unkeyed bone keep its last pose.
void key_alike(std::span<Clip> clips, const Skeleton& skeleton);

}  // namespace understudy
