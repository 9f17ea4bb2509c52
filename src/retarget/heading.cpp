#include "retarget/heading.h"

#include <algorithm>

#include "rig/anatomy.h"

namespace understudy {

FloorMove FloorMove::part(float share) const {
  const float half = std::sin(yaw / 2.0F);
  // A whole turn has no one centre, so it too goes along a line.
  if (std::abs(half) < 0.02F) return {yaw * share, shift * share};
  const glm::quat bend = glm::angleAxis(yaw * (share - 1.0F) / 2.0F, kUp);
  return {yaw * share, bend * shift * (std::sin(yaw * share / 2.0F) / half)};
}

glm::vec3 floor_place(const RigData& rig, const Pose& world) {
  return horizontal(hip_centre(rig.mapping, world));
}

std::vector<float> headings(const RigData& rig, std::span<const Pose> frames) {
  const int hips = rig.mapping.node(Slot::Hips);
  std::vector<float> angles;
  float angle = 0.0F;
  for (const Pose& world : frames) {
    const glm::quat turn = rig.turn_of(world, hips);
    if ((turn * kUp).y > -0.3F) angle = unwrap_angle(twist_angle(turn, kUp), angle);
    angles.push_back(angle);
  }
  return angles;
}

FloorMove move_between(const RigData& rig, const Pose& from, const Pose& to, float yaw) {
  return {yaw, floor_place(rig, to) - glm::angleAxis(yaw, kUp) * floor_place(rig, from)};
}

bool stands_on_floor(const RigData& rig, int node) {
  const float hips = hip_centre(rig.mapping, rig.reference).y;
  return rig.spec.root.has_value() || hips - rig.reference[node].translation.y > 0.5F * rig.size;
}

bool stirs(const RigData& rig, std::span<const Pose> frames, int node) {
  const Transform& first = frames.front()[node];
  return std::ranges::any_of(frames, [&](const Pose& world) {
    return glm::distance(world[node].translation, first.translation) > 1e-3F * rig.size ||
           angle_between(world[node].rotation, first.rotation) > 0.1F * kDegree;
  });
}

}  // namespace understudy
