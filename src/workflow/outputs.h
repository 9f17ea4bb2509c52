// Where a job's files go, and what its clips are called.
#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/unique_names.h"
#include "understudy/asset.h"

namespace understudy {

/// True if it is one, ends in a slash or has no extension.
bool names_folder(const std::filesystem::path& output);

/// The extension, with its dot, under which a character is written in its own format.
std::string own_extension(Format format);

/// Whether a file of that extension has the character's meshes, and any number of clips.
bool holds_character(const std::string& extension);

/// That of an output file, or for a folder that of `format`, which may be empty. In lower case and
/// with its dot. Throws Error if the two disagree.
std::string stated_extension(const std::filesystem::path& output, const std::string& format);

/// Whether a take's name is only an exporter's default. `is_alone`: its file has no other.
bool says_nothing(const std::string& take, bool is_alone);

/// A clip's own name, or its file's where the name is only an exporter's default.
std::string telling_name(const std::string& take, const std::filesystem::path& file, bool is_alone);

/// At most that many bytes of UTF-8 text, cut between two letters.
std::string_view first_bytes(std::string_view text, std::size_t most);

/// `name` as one file name that every system accepts.
std::string safe_file_name(std::string_view name);

/// Gives every clip the same keyed parts, since engines let an unkeyed bone keep its last pose.
void key_alike(std::span<Clip> clips, const Skeleton& skeleton);

}  // namespace understudy
