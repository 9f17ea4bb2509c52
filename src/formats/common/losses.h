#pragma once
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace understudy {

inline constexpr std::string_view kMissingTextures =
    "textures that are missing, no images, or far from the character (see `outside_files`)";
inline constexpr std::string_view kUnreadableTextures =
    "textures that are damaged, past 8192 x 8192, or not PNG, JPEG, WebP, TGA, BMP, GIF or PSD";

/// What a change of format cannot carry, gathered into one warning for each kind of thing.
class Losses {
 public:
  /// `kind` is a plural, such as "cameras"; `name` comes from the user's file.
  void add(std::string_view kind, std::string_view name);
  void report(std::vector<std::string>& warnings) const;

 private:
  std::map<std::string, std::set<std::string>> names_;
};

}  // namespace understudy
