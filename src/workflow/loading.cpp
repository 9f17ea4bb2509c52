#include "workflow/loading.h"

#include "core/fail.h"
#include "core/files.h"

namespace understudy {

Rig describe_rig(const Asset& asset, const RigChoice& choice) {
  RigSpec spec = choice.rig_file.empty() ? RigSpec{} : read_rig_file(choice.rig_file);
  if (!choice.pose.empty()) spec.pose = choice.pose;
  if (!choice.pose_file.empty()) {
    spec.pose = path_to_utf8(choice.pose_file.stem());
    spec.poses[spec.pose] = {.origin = PoseOrigin::File, .file = choice.pose_file};
  }
  return Rig(asset, spec);
}

RiggedAsset load_character(const std::string& file, const RigChoice& choice) {
  Asset asset = read_asset(path_from_utf8(file));
  Rig rig = describe_rig(asset, choice);
  return {std::move(asset), std::move(rig)};
}

}  // namespace understudy
