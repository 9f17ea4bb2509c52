// Text between the library and its user. All of it is UTF-8, and none depends on the locale.
#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace understudy {

/// A message names a setting or an option in backquotes, as `add_root` or `loop=find`. This gives a
/// front's own name for it. `value` may be empty.
using Speller = std::function<std::string(const std::string& key, const std::string& value)>;

/// `message` with each setting as `speller` names it. An empty speller changes nothing.
[[nodiscard]] std::string spell(std::string_view message, const Speller& speller);

/// Text as it is if that is UTF-8, and else converted from Shift-JIS or Latin-1. In formats.
[[nodiscard]] std::string to_utf8(std::string_view bytes);
/// Text for a terminal: control characters become visible escapes. In formats.
[[nodiscard]] std::string printable(std::string_view text);

[[nodiscard]] std::filesystem::path path_from_utf8(std::string_view text);
/// With forward slashes on every system.
[[nodiscard]] std::string path_to_utf8(const std::filesystem::path& path);

/// The whole of `text` as a finite number; a leading + is fine.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// The end of an error about an unknown name: "the nearest are 'a', 'b', 'c'".
[[nodiscard]] std::string suggest(std::string_view unknown, const std::vector<std::string>& known);
/// "a, b, c and 4 more".
[[nodiscard]] std::string list_some(const std::vector<std::string>& names, std::size_t most = 6);
/// "1 clip", "2 clips".
[[nodiscard]] std::string count_of(std::ptrdiff_t count, std::string_view noun);

/// Hands out names that differ from all those before, even where case is ignored, as file systems
/// and Unreal do: "Walk", "walk_2", "Walk_3".
class UniqueNames {
 public:
  std::string take(const std::string& wanted);

 private:
  std::map<std::string, int> uses_;
};

}  // namespace understudy
