// All access to the file system. Bytes are held in std::string.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace understudy {

/// `errno`, or a general failure where that is not set.
std::error_code last_system_error();

std::filesystem::path path_from_utf8(std::string_view text);
/// With forward slashes on every system.
std::string path_to_utf8(const std::filesystem::path& path);

/// With its dot, and in lower case.
std::string extension_of(const std::filesystem::path& path);
/// `extension` is spelt likewise.
bool has_extension(const std::filesystem::path& path, std::string_view extension);
bool has_any_extension(const std::filesystem::path& path, std::span<const char* const> extensions);

/// Throws Error, naming the path, if it cannot be read or is past the size limit.
std::string read_file(const std::filesystem::path& path);
/// At most `count` bytes from `offset` on; none of what is no plain file, or cannot be read.
std::string read_part(const std::filesystem::path& path, std::uintmax_t offset, std::size_t count);

/// Writes beside `path` and then renames, so that it holds the old bytes or all the new ones.
/// Makes missing folders. Throws Error, naming the path.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The existing file that `owner` refers to as `named` (UTF-8, either kind of slash, any case),
/// provided that it lies in `owner`'s folder or below once links are followed, or `anywhere` is
/// set. Every path that comes out of a user's file goes through here.
std::optional<std::filesystem::path> find_side_file(const std::filesystem::path& owner,
                                                    std::string_view named, bool anywhere = false);

}  // namespace understudy
