#include "formats/common/side_files.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/common/images.h"
#include "formats/io/files.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

/// Assets/Models/People/Hero/hero.fbx may still reach Assets/Textures.
constexpr int kMostStepsUp = 3;

constexpr std::array kImageExtensions{".png",  ".jpg", ".jpeg", ".tga", ".bmp", ".tif",
                                      ".tiff", ".psd", ".webp", ".dds", ".ktx"};

/// A project keeps nothing in these, and a download would find the user's own pictures there.
bool is_personal_folder(const std::string& name) {
  constexpr std::array kNames{"pictures", "photos", "desktop", "documents", "downloads", "dcim"};
  return name.starts_with('.') || std::ranges::count(kNames, lower_case(name)) > 0;
}

/// The file outside the owner's folder that a short relative path leads to, or empty.
fs::path find_near_by(const fs::path& owner, const std::string& named) {
  if (path_from_utf8(named).has_root_path()) return {};
  const std::optional<fs::path> found = find_side_file(owner, named, true);
  if (!found) return {};
  std::error_code error;
  const fs::path way = fs::relative(*found, fs::absolute(owner, error).parent_path(), error);
  // There is no way to another drive.
  if (way.empty() || std::ranges::count(way, "..") > kMostStepsUp) return {};
  const auto is_barred = [](const fs::path& step) {
    return step != ".." && is_personal_folder(path_to_utf8(step));
  };
  return std::ranges::any_of(way, is_barred) ? fs::path() : *found;
}

std::string with_forward_slashes(std::string_view named) {
  std::string name = to_utf8(named);
  std::ranges::replace(name, '\\', '/');
  return name;
}

}  // namespace

SideFile find_texture(const fs::path& owner, std::string_view named, bool anywhere) {
  constexpr std::size_t kHeaderBytes = 1024;
  const std::string stated = with_forward_slashes(named);
  const std::string bare = stated.substr(stated.rfind('/') + 1);
  const std::string media_folder = path_to_utf8(owner.stem()) + ".fbm/";
  for (const std::string& way :
       {stated, bare, media_folder + bare, "textures/" + bare, "../textures/" + bare}) {
    fs::path found = find_side_file(owner, way, anywhere).value_or("");
    // One of its own that is damaged is still its own.
    if (has_any_extension(found, kImageExtensions)) return {way, found};
    if (found.empty()) found = find_near_by(owner, way);
    if (!found.empty() && is_image(read_part(found, 0, kHeaderBytes))) return {way, found};
  }
  return {stated};
}

SideFile find_buffer(const fs::path& owner, std::string_view named, std::uintmax_t bytes,
                     bool anywhere) {
  constexpr std::uintmax_t kMostPadding = 3;
  const std::string stated = with_forward_slashes(named);
  if (const auto found = find_side_file(owner, stated, anywhere)) return {stated, *found};
  const fs::path found = find_near_by(owner, stated);
  std::error_code ignored;
  const bool is_its_own =
      has_extension(found, ".bin") && fs::file_size(found, ignored) - bytes <= kMostPadding;
  return {stated, is_its_own ? found : fs::path()};
}

}  // namespace understudy
