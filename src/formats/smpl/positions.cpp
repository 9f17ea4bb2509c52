// Positions of the SMPL joints, or of Human3.6M's.
#include <algorithm>

#include "base/fail.h"
#include "formats/smpl/body.h"
#include "formats/smpl/human36m.h"
#include "formats/smpl/layouts.h"
#include "math/math.h"
#include "math/statistics.h"

namespace understudy::smpl {
namespace {

struct Positions {
  std::size_t joints = 0;
  std::vector<glm::vec3> all;  ///< Frame after frame.
};

/// The power of ten that makes the legs about human in length.
float guess_unit(const Positions& positions, int knee, int ankle) {
  constexpr float kHumanShin = 0.4F;  // Metres.
  std::vector<float> shins;
  for (std::size_t first = 0; first < positions.all.size(); first += positions.joints) {
    shins.push_back(glm::distance(positions.all[first + knee], positions.all[first + ankle]));
  }
  const float shin = median(std::move(shins));
  if (shin < 1e-6F) fail(ErrorKind::Unusable, "its joints all lie in one place");
  return std::pow(10.0F, std::round(std::log10(kHumanShin / shin)));
}

glm::vec3 mean_trunk(const Positions& positions, int neck) {
  glm::vec3 sum(0.0F);
  for (std::size_t first = 0; first < positions.all.size(); first += positions.joints) {
    sum += unit_or(positions.all[first + neck] - positions.all[first], glm::vec3(0.0F));
  }
  return sum * static_cast<float>(positions.joints) / static_cast<float>(positions.all.size());
}

/// Bones keep their length, and joint angles or another order of the joints would not.
void check_is_body(const Skeleton& body, std::span<const glm::vec3> positions) {
  const Skeleton average = make_body(Model::Smpl, body.size());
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
       "its limbs are not a human's, so these are not the positions of SMPL's or Human3.6M's "
       "joints in their order; if they are joint angles, save them as 'poses' in a .npz file");
}

Positions positions_in(const Array& array) {
  const std::vector<std::size_t>& shape = array.shape();
  const auto has_joints_at = [&](std::size_t axis) {
    return shape.size() <= 3 && axis + 1 < shape.size() && shape[axis + 1] == 3 &&
           (shape[axis] == kBodyJoints || shape[axis] == kSmplJoints ||
            shape[axis] == human36m::kJoints);
  };
  const bool frames_come_first = has_joints_at(1);
  if (!frames_come_first && !has_joints_at(0)) {
    const bool is_features = !shape.empty() && std::ranges::count(shape, 263) > 0;
    fail(ErrorKind::Unsupported,
         "the array has the shape {}, but should be (frames, 22, 3), or have 24 or 17 joints; {}",
         array.shape_text(),
         is_features ? "HumanML3D's recover_from_ric makes that of its 263 features"
                     : "save the positions of the SMPL joints, one clip to a file");
  }
  const std::size_t joints = shape[frames_come_first ? 1 : 0];
  const std::size_t frames = array.size() / 3 / joints;
  check_frames(frames, 2 * joints);  // The positions are held beside the turns.
  Positions positions{joints};
  positions.all.reserve(frames * joints);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (std::size_t joint = 0; joint < joints; ++joint) {
      positions.all.push_back(frames_come_first
                                  ? triple_at(array, 3 * ((frame * joints) + joint), 1, frame)
                                  : triple_at(array, (3 * joint * frames) + frame, frames, frame));
    }
  }
  return positions;
}

}  // namespace

Clip read_positions(Asset& asset, const Array& array, std::optional<Axis> up) {
  Positions positions = positions_in(array);
  const bool is_smpl = positions.joints != human36m::kJoints;
  const float unit = is_smpl ? guess_unit(positions, kLeftKnee, kLeftAnkle)
                             : guess_unit(positions, human36m::kLeftKnee, human36m::kLeftAnkle);
  // Human3.6M has Z up, but the estimators that are trained on it give their camera's axes.
  const glm::quat turn = is_smpl ? settle_up(asset, {Axis::PlusY}, up, mean_trunk(positions, kNeck))
                                 : settle_up(asset, {Axis::PlusZ, {Axis::MinusY, Axis::PlusY}}, up,
                                             mean_trunk(positions, human36m::kThorax));
  for (glm::vec3& position : positions.all) position = turn * (position * unit);
  if (!is_smpl) positions = {kBodyJoints, human36m::as_smpl(positions.all)};

  asset.file.format = Format::JointPositions;
  asset.file.version = is_smpl ? "SMPL joint positions" : "Human3.6M joint positions";
  asset.file.metres_per_unit = unit;
  asset.skeleton = make_body(Model::Smpl, static_cast<int>(positions.joints));
  check_is_body(asset.skeleton, positions.all);
  Clip clip = fit_to_positions(asset.skeleton, positions.all);
  clip.rate = {is_smpl ? 20 : 50, 1};
  asset.warnings.push_back(fmt::format(
      "states no rate, so {}'s {} fps is assumed; if it is 30, add `speed={}` `fps=30`",
      is_smpl ? "HumanML3D" : "Human3.6M", clip.rate.numerator, 30.0 / clip.rate.numerator));
  return clip;
}

}  // namespace understudy::smpl
