#include "workflow/file_copies.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "formats/side_files.h"

namespace understudy {
namespace fs = std::filesystem;

std::vector<std::string> copy_with_side_files(const Asset& asset, const fs::path& copy) {
  write_file(copy, read_file(asset.file.path));
  for (const SideFile& side : side_files(asset)) {
    if (side.found.empty()) continue;
    fs::path place = path_from_utf8(side.name).lexically_normal();
    if (place.has_root_path() || *place.begin() == "..") place = side.found.filename();
    place = copy.parent_path() / place;
    if (std::error_code ignored; !fs::exists(place, ignored))
      write_file(place, read_file(side.found));
  }
  std::vector<std::string> lacking;
  for (const SideFile& side : side_files(read_asset(copy))) {
    if (side.found.empty() && std::ranges::count(lacking, side.name) == 0) {
      lacking.push_back(side.name);
    }
  }
  return lacking;
}

void copy_pose_file(const fs::path& file, const fs::path& copy) {
  copy_with_side_files(read_asset(file, {.clips = false, .meshes = false}), copy);
}

RigSpec with_pose_files_in(const fs::path& folder, RigSpec spec) {
  int count = 0;
  for (auto& [name, pose] : spec.poses) {
    if (pose.origin != PoseOrigin::File) continue;
    const fs::path copy = folder / fmt::format("pose-{}", ++count) / pose.file.filename();
    copy_pose_file(pose.file, copy);
    pose.file = copy;
  }
  return spec;
}

}  // namespace understudy
