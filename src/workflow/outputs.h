// Where a job's files come from and go to, and what its clips are called.
#pragma once
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/unique_names.h"
#include "understudy/asset.h"

namespace understudy {

/// The files themselves, and the motion files in and below the folders, in a stable order. What is
/// in `output`, if that is a folder among them, is left out.
std::vector<std::filesystem::path> list_inputs(std::span<const std::filesystem::path> named,
                                               const std::filesystem::path& output);

/// True if it is one, ends in a slash or has no extension.
bool names_folder(const std::filesystem::path& output);

/// The extension, with its dot, under which a character is written in its own format.
std::string own_extension(Format format);

/// Throws Error if `output` is one of `inputs`, by whatever path.
void refuse_overwriting(const std::filesystem::path& output,
                        std::span<const std::filesystem::path> inputs);

/// A clip's own name, or its file's where the name is only an exporter's default.
std::string telling_name(const std::string& take, const std::filesystem::path& file, bool is_alone);

/// `name` as one file name that every system accepts.
std::string safe_file_name(std::string_view name);

/// Gives every clip the same keyed parts, since engines let an unkeyed bone keep its last pose.
void key_alike(std::span<Clip> clips, const Skeleton& skeleton);

}  // namespace understudy
