// What a name that the user has typed may replace. stamps.h has the rule for names that we choose.
#pragma once
#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "understudy/asset.h"

namespace understudy {

/// Knows the input files again by whatever path.
class InputGuard {
 public:
  explicit InputGuard(std::span<const std::filesystem::path> inputs);
  void add(const std::filesystem::path& input);
  /// Its file, with its textures and buffers.
  void add(const Asset& asset);
  /// Throws Error if `output` is one of them.
  void refuse(const std::filesystem::path& output) const;

 private:
  /// Only files of one size are compared, or a large batch would take the square of its size.
  std::multimap<std::uintmax_t, std::filesystem::path::string_type> by_size_;
};

/// Throws Error, which says what `file` is and names `force`.
[[noreturn]] void refuse_replacing(const std::filesystem::path& file, std::string_view what_it_is);

/// For a character, a clip or a picture. Throws Error if `output` holds another kind of file than
/// its extension stands for.
void check_replaceable(const std::filesystem::path& output);

/// For a report or a settings file. Throws Error unless `output` is missing, empty, or has `mark`
/// near its start, as all files of its kind do.
void check_replaceable(const std::filesystem::path& output, std::string_view mark);

/// The text of a rig or contacts file, with a checksum by which it is later seen to be unedited.
std::string with_checksum(const std::string& text);

/// Throws Error unless `output` is missing, empty, an unedited file of that JSON format, or already
/// holds `text`.
void check_unedited(const std::filesystem::path& output, std::string_view format,
                    const std::string& text = {});

}  // namespace understudy
