#include "workflow/library/file_copies.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "formats/common/side_files.h"
#include "formats/io/files.h"

namespace understudy {
namespace fs = std::filesystem;

Copy copy_with_side_files(const Asset& asset, const fs::path& folder) {
  Copy copy{.file = folder};
  std::map<fs::path, fs::path> places;  // From the way to a side file, to the file.
  std::ptrdiff_t steps_up = 0;
  for (const SideFile& side : side_files(asset)) {
    if (side.found.empty()) {
      if (std::ranges::count(copy.lacking, side.name) == 0) copy.lacking.push_back(side.name);
      continue;
    }
    fs::path way = path_from_utf8(side.name).lexically_normal();
    if (way.has_root_path()) way = way.filename();
    steps_up = std::max(steps_up, std::ranges::count(way, ".."));
    places.emplace(way, side.found);
  }
  // Deep enough that ../textures is still in the folder.
  for (; steps_up > 0; --steps_up) copy.file /= "model";
  for (const auto& [way, file] : places) {
    write_file((copy.file / way).lexically_normal(), read_file(file));
  }
  copy.file /= asset.file.path.filename();
  write_file(copy.file, read_file(asset.file.path));
  return copy;
}

RigSpec with_pose_files_in(const fs::path& folder, RigSpec spec) {
  int count = 0;
  for (auto& [name, pose] : spec.poses) {
    if (pose.origin != PoseOrigin::File) continue;
    const Asset asset = read_asset(pose.file, {.clips = false, .meshes = false});
    pose.file = copy_with_side_files(asset, folder / fmt::format("pose-{}", ++count)).file;
  }
  return spec;
}

}  // namespace understudy
