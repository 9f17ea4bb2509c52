// Rotations of the SMPL joints: in one array as AMASS has them, or in parts as the models take
// them.
#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "formats/smpl/body.h"
#include "formats/smpl/layouts.h"
#include "math/math.h"
#include "understudy/clip.h"

namespace understudy::smpl {
namespace {

constexpr int kHandJoints = 15;

/// The first of these names that the archive has, or empty.
std::string first_of(const Archive& archive, std::initializer_list<const char*> names) {
  const auto* const found =
      std::ranges::find_if(names, [&](auto* name) { return archive.has(name); });
  return found == names.end() ? "" : *found;
}

/// The joints of a frame, from rows of 3 x joints or of joints x 3; 0 for any other shape.
int joints_in_poses(const Array& poses) {
  const std::vector<std::size_t>& shape = poses.shape();
  if (shape.empty()) return 0;
  const bool is_split = shape.size() > 1 && shape.back() == 3;
  const std::size_t numbers = is_split ? 3 * shape[shape.size() - 2] : shape.back();
  if (shape.size() > (is_split ? 3U : 2U)) return 0;
  for (const int joints : {int{kBodyJoints}, kSmplJoints, kSmplHJoints, kSmplXJoints}) {
    if (numbers == std::size_t{3} * joints) return joints;
  }
  return 0;
}

std::string name_of_whole(const Archive& archive) {
  return first_of(archive, {"poses", "pose", "smpl_poses"});
}

std::string name_of_body(const Archive& archive) {
  return first_of(archive, {"body_pose", "pose_body"});
}

/// Gives `joints` tracks, from `first` on, the rotations of `poses`.
void add_rotations(Clip& clip, const Array& poses, int first, int joints) {
  for (int joint = 0; joint < joints; ++joint) {
    std::vector<glm::quat>& rotations = clip.tracks[first + joint].rotations;
    rotations.reserve(clip.frame_count);
    for (std::size_t frame = 0; std::cmp_less(frame, clip.frame_count); ++frame) {
      rotations.push_back(
          from_rotation_vector(triple_at(poses, 3 * ((frame * joints) + joint), 1, frame)));
    }
  }
}

Clip start_clip(Asset& asset, Model model, int joints, std::size_t frames) {
  check_frames(frames, joints);
  constexpr std::array kModelNames{"SMPL", "SMPL-H", "SMPL-X"};
  asset.file.version = kModelNames[static_cast<std::size_t>(model)];
  asset.skeleton = make_body(model, joints);
  return {.frame_count = static_cast<int>(frames), .tracks = std::vector<Track>(joints)};
}

/// `is_amass` is false where the other arrays have the models' own names.
std::pair<Clip, Model> read_whole(Asset& asset, const Archive& archive, bool is_amass) {
  const std::string name = name_of_whole(archive);
  const Array poses = archive.array(name);
  const int joints = joints_in_poses(poses);
  if (joints == 0) {
    fail(ErrorKind::Unsupported,
         "array '{}' has the shape {}; a frame should be 66 or 72 numbers (SMPL), 156 (SMPL-H) or "
         "165 (SMPL-X), as axes and angles",
         name, poses.shape_text());
  }
  Model model = joints == kSmplHJoints ? Model::SmplH : Model::Smpl;
  if (joints == kSmplXJoints || (joints == kBodyJoints && !is_amass)) model = Model::SmplX;
  Clip clip = start_clip(asset, model, joints, poses.size() / 3 / joints);
  add_rotations(clip, poses, 0, joints);
  return {std::move(clip), model};
}

/// Adds the array `name`, if the archive has it, as the rotations of `joints` joints.
void add_part(Clip& clip, const Archive& archive, const std::string& name, int first, int joints) {
  if (!archive.has(name)) return;
  const Array part = archive.array(name);
  if (part.size() != std::size_t{3} * joints * clip.frame_count) {
    fail(ErrorKind::Unsupported,
         "array '{}' has the shape {}, but should be ({}, {}), as axes and angles", name,
         part.shape_text(), clip.frame_count, 3 * joints);
  }
  add_rotations(clip, part, first, joints);
}

/// Hands may be a few principal components instead, which mean nothing without the body model.
bool has_fingers(Asset& asset, const Archive& archive, std::size_t frames) {
  if (archive.has("pose_hand")) return true;
  if (!archive.has("left_hand_pose")) return false;
  if (archive.array("left_hand_pose").size() == frames * 3 * kHandJoints) return true;
  asset.warnings.emplace_back("its hands are no joint angles, so the fingers are left out");
  return false;
}

std::pair<Clip, Model> read_parts(Asset& asset, const Archive& archive) {
  const std::string root = first_of(archive, {"global_orient", "root_orient"});
  const std::string body = name_of_body(archive);
  if (root.empty()) {
    fail(ErrorKind::Unusable, "it has '{}' but no array 'global_orient'; save that too", body);
  }
  const std::size_t frames = archive.array(root).size() / 3;
  // SMPL's body has a joint in each hand, and that of SMPL-X has none.
  if (archive.array(body).size() == frames * 3 * (kSmplJoints - 1)) {
    Clip clip = start_clip(asset, Model::Smpl, kSmplJoints, frames);
    add_part(clip, archive, root, kPelvis, 1);
    add_part(clip, archive, body, kPelvis + 1, kSmplJoints - 1);
    return {std::move(clip), Model::Smpl};
  }
  const bool is_whole = has_fingers(asset, archive, frames);
  Clip clip = start_clip(asset, Model::SmplX, is_whole ? kSmplXJoints : kBodyJoints, frames);
  add_part(clip, archive, root, kPelvis, 1);
  add_part(clip, archive, body, kPelvis + 1, kBodyJoints - 1);
  if (is_whole) {
    constexpr int kLeftHand = kSmplXJoints - (2 * kHandJoints);
    add_part(clip, archive, "jaw_pose", kBodyJoints, 1);
    add_part(clip, archive, "leye_pose", kBodyJoints + 1, 1);
    add_part(clip, archive, "reye_pose", kBodyJoints + 2, 1);
    const bool are_together = archive.has("pose_hand");
    add_part(clip, archive, are_together ? "pose_hand" : "left_hand_pose", kLeftHand,
             are_together ? 2 * kHandJoints : kHandJoints);
    if (!are_together)
      add_part(clip, archive, "right_hand_pose", kLeftHand + kHandJoints, kHandJoints);
  }
  return {std::move(clip), Model::SmplX};
}

void add_travel(Asset& asset, Clip& clip, Model model, const Archive& archive) {
  const std::string name = first_of(archive, {"trans", "transl", "smpl_trans"});
  if (name.empty()) {
    asset.warnings.emplace_back("has no array 'trans', so the pelvis stays in one place");
    return;
  }
  const Array travel = archive.array(name);
  const std::size_t frames = clip.frame_count;
  if (travel.size() != 3 * frames || travel.shape().back() != 3) {
    fail(ErrorKind::Malformed, "array '{}' has the shape {}, but the poses need ({}, 3)", name,
         travel.shape_text(), frames);
  }
  for (std::size_t frame = 0; frame < frames; ++frame) {
    clip.tracks[kPelvis].translations.push_back(pelvis_origin(model) +
                                                triple_at(travel, 3 * frame, 1, frame));
  }
}

FrameRate read_rate(const Archive& archive, std::vector<std::string>& warnings) {
  const std::string name =
      first_of(archive, {"mocap_framerate", "mocap_frame_rate", "frame_rate", "framerate", "fps"});
  if (name.empty()) {
    warnings.emplace_back(
        "has no 'mocap_framerate', so 30 fps is assumed; if it is 60, add `speed=2` `fps=60`");
    return {30, 1};
  }
  const Array rate = archive.array(name);
  if (rate.size() != 1) fail(ErrorKind::Malformed, "array '{}' should be one number", name);
  return snap_frame_rate(rate[0]);
}

UpCustom custom_of(const Archive& archive, bool is_amass) {
  if (is_amass) return {Axis::PlusZ};
  // The models have Y up, and a camera sees them upside down.
  if (!archive.has("pose")) return {Axis::PlusY, {Axis::MinusY}};
  return {Axis::PlusZ, {Axis::PlusY, Axis::MinusY}};
}

}  // namespace

bool has_poses(const Archive& archive) {
  return !name_of_whole(archive).empty() || !name_of_body(archive).empty();
}

Clip read_poses(Asset& asset, const Archive& archive, std::optional<Axis> up) {
  if (!has_poses(archive)) {
    fail(ErrorKind::Unusable,
         "it has no array 'poses' or 'body_pose', only {}; save 'poses', 'trans' and "
         "'mocap_framerate' as AMASS does",
         list_some(archive.names()));
  }
  const bool is_amass =
      (archive.has("poses") || archive.has("pose_body")) && !archive.has("transl");
  asset.file.format = Format::Smpl;
  auto [clip, model] = name_of_whole(archive).empty() ? read_parts(asset, archive)
                                                      : read_whole(asset, archive, is_amass);
  clip.rate = read_rate(archive, asset.warnings);
  add_travel(asset, clip, model, archive);

  Track& pelvis = clip.tracks[kPelvis];
  glm::vec3 trunk(0.0F);
  for (const glm::quat& rotation : pelvis.rotations) {
    trunk += rotation * kUp / static_cast<float>(clip.frame_count);
  }
  const glm::quat turn = settle_up(asset, custom_of(archive, is_amass), up, trunk);
  for (glm::vec3& translation : pelvis.translations) translation = turn * translation;
  for (glm::quat& rotation : pelvis.rotations) rotation = turn * rotation;
  return std::move(clip);
}

}  // namespace understudy::smpl
