// Settles what the arrays leave unsaid: the model, the rate, the unit and which way is up.
#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/files.h"
#include "core/frame_rate.h"
#include "core/limits.h"
#include "core/math.h"
#include "core/statistics.h"
#include "core/suggest.h"
#include "core/text.h"
#include "formats/smpl/body.h"
#include "formats/smpl/numpy.h"
#include "formats/smpl/smpl.h"

namespace understudy::smpl {
namespace {

/// Three numbers, from `first` on and `step` apart.
glm::vec3 triple_at(const Array& array, std::size_t first, std::size_t step, std::size_t frame) {
  const glm::dvec3 values(array[first], array[first + step], array[first + (2 * step)]);
  if (glm::all(glm::lessThan(glm::abs(values), glm::dvec3(1e9)))) return values;
  fail(ErrorKind::Malformed,
       "frame {} holds a value that is no ordinary number, such as NaN; cut it out or fill it in",
       frame);
}

void check_frames(std::size_t frames, std::size_t joints) {
  if (frames == 0) fail(ErrorKind::Unusable, "the array has no frames");
  limits::kFrames.check(frames);
  limits::kSamples.check(frames * joints);
}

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

void add_rotations(Clip& clip, const Array& poses, int joints) {
  const std::size_t frames = poses.size() / 3 / joints;
  check_frames(frames, joints);
  clip.frame_count = static_cast<int>(frames);
  clip.tracks.resize(joints);
  for (int joint = 0; joint < joints; ++joint) {
    std::vector<glm::quat>& rotations = clip.tracks[joint].rotations;
    rotations.reserve(frames);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      rotations.push_back(
          from_rotation_vector(triple_at(poses, 3 * ((frame * joints) + joint), 1, frame)));
    }
  }
}

void add_travel(Asset& asset, Clip& clip, const Archive& archive) {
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
    clip.tracks[kPelvis].translations.push_back(pelvis_origin(asset.skeleton.size()) +
                                                triple_at(travel, 3 * frame, 1, frame));
  }
}

FrameRate read_rate(const Archive& archive, std::vector<std::string>& warnings) {
  const std::string name =
      first_of(archive, {"mocap_framerate", "mocap_frame_rate", "frame_rate", "framerate", "fps"});
  if (name.empty()) {
    warnings.emplace_back(
        "has no 'mocap_framerate', so 30 fps is assumed; if it is 60, add --speed 2 --fps 60");
    return {30, 1};
  }
  const Array rate = archive.array(name);
  if (rate.size() != 1) fail(ErrorKind::Malformed, "array '{}' should be one number", name);
  return snap_frame_rate(rate[0]);
}

Clip read_poses(Asset& asset, std::string_view bytes) {
  const Archive archive(bytes);
  const std::string name = first_of(archive, {"poses", "pose", "smpl_poses"});
  if (name.empty()) {
    fail(ErrorKind::Unusable,
         "it has no array 'poses', only {}; save 'poses', 'trans' and 'mocap_framerate' as AMASS "
         "does",
         list_some(archive.names()));
  }
  const Array poses = archive.array(name);
  const int joints = joints_in_poses(poses);
  if (joints == 0) {
    fail(ErrorKind::Unsupported,
         "array '{}' has the shape {}; a frame should be 66 or 72 numbers (SMPL), 156 (SMPL-H) or "
         "165 (SMPL-X), as axes and angles",
         name, poses.shape_text());
  }
  asset.file.format = Format::Smpl;
  asset.file.version =
      joints == kSmplXJoints ? "SMPL-X" : (joints == kSmplHJoints ? "SMPL-H" : "SMPL");
  asset.skeleton = make_body(joints);
  Clip clip{.rate = read_rate(archive, asset.warnings)};
  add_rotations(clip, poses, joints);
  add_travel(asset, clip, archive);
  return clip;
}

/// The power of ten that makes the legs about human in length.
float guess_unit(std::span<const glm::vec3> positions, std::size_t joints) {
  constexpr float kHumanShin = 0.4F;  // Metres.
  std::vector<float> shins;
  for (std::size_t first = 0; first < positions.size(); first += joints) {
    shins.push_back(glm::distance(positions[first + kLeftKnee], positions[first + kLeftAnkle]));
  }
  const float shin = median(std::move(shins));
  if (shin < 1e-6F) fail(ErrorKind::Unusable, "its joints all lie in one place");
  return std::pow(10.0F, std::round(std::log10(kHumanShin / shin)));
}

/// Bones keep their length, and joint angles or another order of the joints would not.
void check_is_body(const Skeleton& body, std::span<const glm::vec3> positions) {
  const Skeleton average = make_body(body.size());
  std::vector<float> ratios;
  for (const int joint : {kLeftKnee, kRightKnee, kLeftAnkle, kRightAnkle, kLeftElbow, kRightElbow,
                          kLeftWrist, kRightWrist, kNeck}) {
    const Node& node = average.nodes[joint];
    std::vector<float> lengths;
    for (std::size_t first = 0; first < positions.size(); first += body.size()) {
      lengths.push_back(glm::distance(positions[first + joint], positions[first + node.parent]));
    }
    ratios.push_back(median(std::move(lengths)) / glm::length(node.rest.translation));
  }
  if (std::ranges::max(ratios) < 2.0F * std::ranges::min(ratios)) return;
  fail(ErrorKind::Unusable,
       "its limbs are not a human's, so these are not the positions of the SMPL joints in their "
       "order; if they are joint angles, save them as 'poses' in a .npz file");
}

Clip read_positions(Asset& asset, std::string bytes) {
  const Array array(std::move(bytes));
  const std::vector<std::size_t>& shape = array.shape();
  const auto has_joints_at = [&](std::size_t axis) {
    return shape.size() <= 3 && axis + 1 < shape.size() && shape[axis + 1] == 3 &&
           (shape[axis] == kBodyJoints || shape[axis] == kSmplJoints);
  };
  const bool frames_come_first = has_joints_at(1);
  if (!frames_come_first && !has_joints_at(0)) {
    const bool is_features = !shape.empty() && std::ranges::count(shape, 263) > 0;
    fail(ErrorKind::Unsupported,
         "the array has the shape {}, but should be (frames, 22, 3) or (frames, 24, 3); {}",
         array.shape_text(),
         is_features ? "HumanML3D's recover_from_ric makes that of its 263 features"
                     : "save the positions of the SMPL joints, one clip to a file");
  }
  const std::size_t joints = shape[frames_come_first ? 1 : 0];
  const std::size_t frames = array.size() / 3 / joints;
  check_frames(frames, 2 * joints);  // The positions are held beside the turns.
  std::vector<glm::vec3> positions;
  positions.reserve(frames * joints);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (std::size_t joint = 0; joint < joints; ++joint) {
      positions.push_back(frames_come_first
                              ? triple_at(array, 3 * ((frame * joints) + joint), 1, frame)
                              : triple_at(array, (3 * joint * frames) + frame, frames, frame));
    }
  }
  const float unit = guess_unit(positions, joints);
  for (glm::vec3& position : positions) position *= unit;
  asset.file.format = Format::JointPositions;
  asset.file.version = "SMPL joint positions";
  asset.file.metres_per_unit = unit;
  asset.skeleton = make_body(static_cast<int>(joints));
  check_is_body(asset.skeleton, positions);
  asset.warnings.emplace_back(
      "states no rate, so HumanML3D's 20 fps is assumed; if it is 30, add --speed 1.5 --fps 30");
  Clip clip = fit_to_positions(asset.skeleton, positions);
  clip.rate = {20, 1};
  return clip;
}

/// AMASS has Z up and HumanML3D has Y up, but other sources use their layouts with other axes. A
/// body that is mostly upright along one of those overrules the custom.
void turn_upright(Asset& asset, Clip& clip) {
  const std::array<std::pair<const char*, glm::vec3>, 3> ups{
      {{"+Y", kUp}, {"+Z", kForward}, {"-Y", -kUp}}};
  Track& pelvis = clip.tracks[kPelvis];
  glm::vec3 mean_up(0.0F);
  for (const glm::quat& rotation : pelvis.rotations) {
    mean_up += rotation * kUp / static_cast<float>(clip.frame_count);
  }
  auto chosen = ups[asset.file.format == Format::Smpl ? 1 : 0];
  for (const auto& up : ups) {
    if (glm::dot(mean_up, up.second) > 0.8F) chosen = up;
  }
  asset.file.up_axis = chosen.first;
  const glm::quat turn = glm::angleAxis(signed_angle(chosen.second, kUp, kLeft), kLeft);
  for (glm::vec3& translation : pelvis.translations) translation = turn * translation;
  for (glm::quat& rotation : pelvis.rotations) rotation = turn * rotation;
}

}  // namespace

bool recognises(std::string_view bytes) {
  return bytes.starts_with(kArrayMark) || first_zip_member(bytes).ends_with(".npy");
}

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options) {
  Asset asset{.file = {.path = path}};
  const bool is_array = bytes.starts_with(kArrayMark);
  Clip clip = is_array ? read_positions(asset, std::move(bytes)) : read_poses(asset, bytes);
  turn_upright(asset, clip);
  for (Track& track : clip.tracks) make_continuous(track.rotations);
  clip.name = to_utf8(path_to_utf8(path.stem()));
  asset.takes.push_back({clip.name, true});
  if (options.clips) asset.clips.push_back(std::move(clip));
  return asset;
}

}  // namespace understudy::smpl
