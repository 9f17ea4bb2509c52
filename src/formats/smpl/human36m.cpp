#include "formats/smpl/human36m.h"

#include <algorithm>
#include <array>

#include "formats/smpl/body.h"
#include "math/math.h"

namespace understudy::smpl::human36m {
namespace {

using Seen = std::span<const glm::vec3, kJoints>;
using Placed = std::array<glm::vec3, kBodyJoints>;

void place_trunk(Seen seen, const Pose& rest, Placed& placed) {
  const auto between = [&](int from, int to) {
    return rest[to].translation - rest[from].translation;
  };
  const glm::vec3 rest_hips =
      0.5F * (rest[smpl::kLeftHip].translation + rest[smpl::kRightHip].translation);
  const glm::vec3 hips = 0.5F * (seen[kLeftHip] + seen[kRightHip]);
  const float size =
      (glm::distance(hips, seen[kSpine]) + glm::distance(seen[kSpine], seen[kThorax])) /
      glm::distance(rest_hips, rest[kNeck].translation);

  const glm::quat pelvis = frame_from(seen[kLeftHip] - seen[kRightHip], seen[kSpine] - hips);
  for (const int joint : {smpl::kPelvis, kSpine1}) {
    placed[joint] = hips + (pelvis * (size * (rest[joint].translation - rest_hips)));
  }
  const glm::quat chest =
      frame_from(seen[kLeftShoulder] - seen[kRightShoulder], seen[kThorax] - seen[kSpine]);
  for (const int joint : {kSpine2, kSpine3, kNeck, kLeftCollar, kRightCollar}) {
    placed[joint] = seen[kThorax] + (chest * (size * between(kNeck, joint)));
  }
  const glm::quat head = arc(chest * kUp, seen[kHeadTop] - seen[kThorax]) * chest;
  placed[kHead] = seen[kThorax] + (head * (size * between(kNeck, kHead)));
}

/// Nothing shows the foot. It points where its knee does, and stays level as far as an ankle bends.
glm::vec3 place_toes(const Placed& placed, int side, const Pose& rest) {
  constexpr float kMostAnkleBend = 25.0F * kDegree;
  constexpr float kPullOfHips = 0.5F;  // Against the sine of the knee's bend.
  const int knee = smpl::kLeftKnee + side;
  const int ankle = smpl::kLeftAnkle + side;
  const glm::vec3 thigh = unit_or(placed[smpl::kLeftHip + side] - placed[knee], kUp);
  const glm::vec3 shin = unit_or(placed[knee] - placed[ankle], kUp);
  const glm::vec3 hinge =
      glm::cross(thigh, shin) +
      (kPullOfHips * unit_or(placed[smpl::kLeftHip] - placed[smpl::kRightHip], kLeft));
  const float lean = angle_between(shin, kUp);
  const float share = lean > kMostAnkleBend ? kMostAnkleBend / lean : 1.0F;
  const glm::vec3 sole_up = glm::slerp(kIdentity, arc(shin, kUp), share) * shin;
  const float size = glm::distance(placed[knee], placed[ankle]) /
                     glm::distance(rest[knee].translation, rest[ankle].translation);
  const glm::vec3 foot = rest[kLeftFoot + side].translation - rest[ankle].translation;
  return placed[ankle] + (frame_from(reject(hinge, sole_up), sole_up) * (size * foot));
}

}  // namespace

std::vector<glm::vec3> as_smpl(std::span<const glm::vec3> positions) {
  const Skeleton body = make_body(Model::Smpl, kBodyJoints);
  const Pose rest = body.to_world(body.rest_pose());
  std::vector<glm::vec3> all;
  for (; !positions.empty(); positions = positions.subspan(kJoints)) {
    const Seen seen = positions.first<kJoints>();
    Placed placed{};
    place_trunk(seen, rest, placed);
    constexpr std::array kLegs{smpl::kLeftHip, smpl::kLeftKnee, smpl::kLeftAnkle};
    constexpr std::array kArms{smpl::kLeftShoulder, smpl::kLeftElbow, smpl::kLeftWrist};
    for (int step = 0; step < 3; ++step) {
      placed[kLegs[step]] = seen[kLeftHip + step];
      placed[kLegs[step] + 1] = seen[kRightHip + step];
      placed[kArms[step]] = seen[kLeftShoulder + step];
      placed[kArms[step] + 1] = seen[kRightShoulder + step];
    }
    for (const int side : {0, 1}) placed[kLeftFoot + side] = place_toes(placed, side, rest);
    all.insert(all.end(), placed.begin(), placed.end());
  }
  return all;
}

}  // namespace understudy::smpl::human36m
