// Where a job's files come from and go to, and what its clips are called.
#pragma once
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/unique_names.h"
#include "understudy/asset.h"

namespace understudy {

/// The files themselves, and the motion files in and below the folders, in a stable order. What is
/// in `output`, if that is a folder below them, is left out, and a file named twice comes once.
std::vector<std::filesystem::path> list_inputs(std::span<const std::filesystem::path> named,
                                               const std::filesystem::path& output);

/// True if it is one, ends in a slash or has no extension.
bool names_folder(const std::filesystem::path& output);

/// The extension, with its dot, under which a character is written in its own format.
std::string own_extension(Format format);

/// That of an output file, or for a folder that of `format`, which may be empty. In lower case and
/// with its dot. Throws Error if the two disagree.
std::string stated_extension(const std::filesystem::path& output, const std::string& format);

/// Knows the input files again by whatever path.
class InputGuard {
 public:
  explicit InputGuard(std::span<const std::filesystem::path> inputs);
  void add(const std::filesystem::path& input);
  /// Throws Error if `output` is one of them.
  void refuse(const std::filesystem::path& output) const;

 private:
  /// Only files of one size are compared, or a large batch would take the square of its size.
  std::multimap<std::uintmax_t, std::filesystem::path::string_type> by_size_;
};

/// Throws Error if `output` is one of `inputs`, by whatever path.
void refuse_overwriting(const std::filesystem::path& output,
                        std::span<const std::filesystem::path> inputs);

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
