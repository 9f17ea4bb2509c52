// Parts of files, and the files that a file names.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text.h"
#include "understudy/files.h"

namespace understudy {

/// `errno`, or a general failure where that is not set.
std::error_code last_system_error();

/// Empty stays empty, where some standard libraries would make it the current folder.
std::filesystem::path whole_path(const std::filesystem::path& path);

/// At most `count` bytes from `offset` on; none of what is no plain file, or cannot be read.
std::string read_part(const std::filesystem::path& path, std::uintmax_t offset, std::size_t count);

/// The existing file that `owner` refers to as `named` (UTF-8, either kind of slash, any case),
/// provided that it lies in `owner`'s folder or below once links are followed, or `anywhere` is
/// set. Every path that comes out of a user's file goes through here.
std::optional<std::filesystem::path> find_side_file(const std::filesystem::path& owner,
                                                    std::string_view named, bool anywhere = false);

}  // namespace understudy
