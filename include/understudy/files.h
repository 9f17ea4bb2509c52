// Whole files, read and written as the library does it. Bytes are held in std::string.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace understudy {

/// Throws Error, naming the path, if it cannot be read or is past the size limit.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Writes beside `path` and then renames, so that it holds the old bytes or all the new ones.
/// Makes missing folders. Throws Error, naming the path.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A checksum that tells whether the file has changed; empty if it cannot be read. In tools.
[[nodiscard]] std::string digest_of_file(const std::filesystem::path& path);

/// `name` as one file name that every system accepts. Three of the default length fit in one name.
/// In tools.
[[nodiscard]] std::string safe_file_name(std::string_view name, std::size_t most_bytes = 76);

}  // namespace understudy
