
#include <algorithm>

#include "base/slots.h"
#include "math/math.h"
#include "math/statistics.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"

namespace understudy {
namespace {

float uprightness(const Mapping& mapping, const Pose& world) {
  const glm::vec3 hips = hip_centre(mapping, world);
  const float legs = (hips - feet_centre(mapping, world).value_or(hips)).y;
  return body_up(mapping, world).value_or(kUp).y + (legs / body_size(mapping, world));
}

std::vector<const Pose*> most_upright(const Mapping& mapping, std::span<const Pose> samples) {
  std::vector<const Pose*> frames;
  for (const Pose& world : samples) frames.push_back(&world);
  // An animal's stride has no upright moment; its stance is the mean of the whole cycle.
  if (mapping.plan == BodyPlan::Quadruped) return frames;
  std::ranges::stable_sort(frames, std::greater(),
                           [&](const Pose* world) { return uprightness(mapping, *world); });
  frames.resize((frames.size() + 1) / 2);
  return frames;
}

Pose mean_pose(const RigData& rig, const std::vector<const Pose*>& frames) {
  const Mapping& mapping = rig.mapping;
  const int hips = mapping.node(Slot::Hips);
  std::vector<MeanRotation> rotations(rig.skeleton.nodes.size());
  std::vector<glm::vec3> translations(rig.skeleton.nodes.size(), glm::vec3(0.0F));
  Pose relative;
  for (const Pose* world : frames) {
    relative = rig.tree.to_relative(*world);
    const glm::vec3 left = body_left(mapping, *world).value_or(kLeft);
    glm::vec3 up = body_up(mapping, *world).value_or(kUp);
    if (up.y > std::cos(30.0F * kDegree)) up = kUp;
    relative[hips].rotation = model_rotation(up, glm::cross(left, up)) * relative[hips].rotation;
    for (const int node : rig.tree.branch(hips)) {
      rotations[node].add(relative[node].rotation);
      translations[node] += relative[node].translation / static_cast<float>(frames.size());
    }
  }
  // What the hips do not carry, such as a root joint, stays at the file's rest.
  Pose mean =
      rig.tree.to_relative(rotated(rig.skeleton.to_world(rig.skeleton.rest_pose()), rig.to_model));
  for (const int node : rig.tree.branch(hips)) {
    mean[node] = {translations[node], rotations[node].get(), relative[node].scale};
  }
  return rig.tree.to_world(mean);
}

/// Rigs made by tools have hips, head and hands square to the body at rest, whichever axis is
/// which. So a mean rotation that is nearly square is taken as off by the actor's habit.
glm::quat squared(const glm::quat& rotation, float tolerance) {
  const glm::quat square = frame_from(to_vector(nearest_axis(rotation * kLeft)),
                                      to_vector(nearest_axis(rotation * kUp)));
  return angle_between(rotation, square) < tolerance ? square : rotation;
}

/// Takes sideways lean and twist out of each bone, and keeps its forward lean within a range.
void straighten(Pose& world, const BodyTree& tree, const std::vector<int>& joints,
                float least_degrees, float most_degrees) {
  for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
    const int joint = joints[i];
    const glm::quat rotation = world[joint].rotation;
    const glm::vec3 left = snap_to_axis(glm::conjugate(rotation) * kLeft, 15.0F * kDegree);
    tree.rotate(world, joint, arc(rotation * left, kLeft));
    const float lean = signed_angle(kUp, offset_between(world, joint, joints[i + 1]), kLeft);
    // A bone that does not point upward is a stub, and says nothing of posture.
    if (std::abs(lean) > 75.0F * kDegree) continue;
    const float wanted = std::clamp(lean, least_degrees * kDegree, most_degrees * kDegree);
    tree.rotate(world, joint, glm::angleAxis(wanted - lean, kLeft));
  }
}

/// An actor may look aside or down all through a clip, so the mean is no guide to the head's rest.
/// Most rigs give all the joints of the trunk the same axes, and then those are.
glm::quat head_at_rest(const RigData& rig, const Chain& neck, const Pose& upright,
                       const glm::quat& mean) {
  constexpr float kHabit = 25.0F * kDegree;
  constexpr float kSquare = 30.0F * kDegree;
  constexpr float kFurthestLook = 80.0F * kDegree;
  const glm::quat chest = squared(upright[neck.base].rotation, kSquare);
  const glm::quat hips = upright[rig.mapping.node(Slot::Hips)].rotation;
  const int head = neck.joints.back();
  bool alike = angle_between(chest, squared(chest, kPi)) < kDegree &&
               angle_between(mean, chest) < kFurthestLook;
  // An end marker shows the head's own up. Without one, the rest of the trunk must agree.
  if (neck.tip != kNoNode) {
    const glm::vec3 crown =
        glm::conjugate(upright[head].rotation) * offset_between(upright, head, neck.tip);
    alike = alike && angle_between(chest * crown, kUp) < kSquare;
  } else {
    alike = alike && angle_between(chest, hips) < kSquare;
  }
  return alike ? chest : squared(mean, kHabit);
}

void straighten_trunk(Pose& world, const RigData& rig) {
  const Mapping& mapping = rig.mapping;
  const Pose mean = world;
  const int hips = mapping.node(Slot::Hips);
  rig.tree.rotate(world, hips, arc(body_left(mapping, world).value_or(kLeft), kLeft));
  rig.tree.orient(world, hips, squared(world[hips].rotation, 20.0F * kDegree));

  const Chain* neck = find_chain(mapping, ChainRole::Neck);
  if (const Chain* spine = find_chain(mapping, ChainRole::Spine)) {
    std::vector<int> joints = spine->joints;
    if (neck != nullptr) joints.push_back(neck->joints.front());
    straighten(world, rig.tree, joints, -8.0F, 5.0F);
  }
  if (neck != nullptr) {
    straighten(world, rig.tree, neck->joints, -5.0F, 20.0F);
    const int head = neck->joints.back();
    rig.tree.orient(world, head, head_at_rest(rig, *neck, world, mean[head].rotation));
  }
}

void square_hands(Pose& world, const RigData& rig, std::span<const Pose> samples) {
  for (const Side side : kSides) {
    const auto arm = find_arm(rig.mapping, side);
    const auto axis = arm ? bend_axis(*arm, samples) : std::nullopt;
    if (!axis) continue;
    const glm::quat forearm =
        frame_from(offset_between(world, arm->lower, arm->end), world[arm->upper].rotation * *axis);
    const glm::quat hand = glm::conjugate(forearm) * world[arm->end].rotation;
    rig.tree.orient(world, arm->end, forearm * squared(hand, 35.0F * kDegree));
  }
}

}  // namespace

Pose recover_stance(const RigData& rig, std::span<const Pose> samples) {
  Pose stance = mean_pose(rig, most_upright(rig.mapping, samples));
  if (rig.mapping.plan == BodyPlan::Biped) {
    straighten_trunk(stance, rig);
    square_hands(stance, rig, samples);
    flatten_feet(stance, rig, samples, kPi);
  }
  return stance;
}

void flatten_feet(Pose& stance, const RigData& rig, std::span<const Pose> samples, float most) {
  for (const Side side : kSides) {
    const Chain* leg = find_chain(rig.mapping, ChainRole::Leg, side);
    if (leg == nullptr) continue;
    const std::vector<const Pose*> frames = flat_frames(rig.mapping, *leg, samples);
    for (const Slot slot : {Slot::LeftFoot, Slot::LeftToes}) {
      const int joint = rig.mapping.node(on_side(side, slot));
      if (joint == kNoNode || frames.empty()) continue;
      std::vector<glm::vec3> ups;
      ups.reserve(frames.size());
      for (const Pose* world : frames)
        ups.push_back(glm::conjugate((*world)[joint].rotation) * kUp);
      const glm::vec3 up = stance[joint].rotation * median(ups);
      if (angle_between(up, kUp) <= most) rig.tree.rotate(stance, joint, arc(up, kUp));
    }
  }
}

}  // namespace understudy
