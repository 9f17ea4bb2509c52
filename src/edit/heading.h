// Where a body stands on the floor and which way it faces. A `World` is a Pose or a FrameView in
// model space, and `Worlds` has one per frame.
#pragma once
#include "retarget/frames.h"
#include "rig/anatomy.h"

namespace understudy {

/// A rotation about the vertical through the origin, then a shift.
struct FloorMove {
  float yaw = 0.0F;
  glm::vec3 shift{0.0F};

  [[nodiscard]] Transform transform() const { return {shift, glm::angleAxis(yaw, kUp)}; }
  /// A share of the move along its line or arc. Shares add up, and may lie outside 0 to 1.
  [[nodiscard]] FloorMove part(float share) const;
};

/// The point of the floor under the hips.
template <typename World>
glm::vec3 floor_position(const RigData& rig, const World& world) {
  return horizontal(hip_centre(rig.mapping, world));
}

/// Per frame, the pelvis's rotation about the vertical: unwrapped, and held while it is upside
/// down.
template <typename Worlds>
std::vector<float> headings(const RigData& rig, const Worlds& frames) {
  const int hips = rig.mapping.node(Slot::Hips);
  std::vector<float> angles;
  float angle = 0.0F;
  for (const auto& world : frames) {
    const glm::quat rotation = rig.delta_of(world, hips);
    if ((rotation * kUp).y > -0.3F) angle = unwrap_angle(twist_angle(rotation, kUp), angle);
    angles.push_back(angle);
  }
  return angles;
}

/// The move with this `yaw` that takes the body's position in `from` to that in `to`.
template <typename World>
FloorMove move_between(const RigData& rig, const World& from, const World& to, float yaw) {
  return {yaw, floor_position(rig, to) - glm::angleAxis(yaw, kUp) * floor_position(rig, from)};
}

/// Whether a joint lies low enough to be a root. One at hip height bobs and tumbles.
bool stands_on_floor(const RigData& rig, int node);

/// Whether `node` ever leaves its position or its rotation in the first frame.
template <typename Worlds>
bool stirs(const RigData& rig, const Worlds& frames, int node) {
  const Transform first = frames.front()[node];
  for (const auto& world : frames) {
    if (glm::distance(world[node].translation, first.translation) > 1e-3F * rig.size ||
        differ(world[node].rotation, first.rotation, 0.1F * kDegree)) {
      return true;
    }
  }
  return false;
}

}  // namespace understudy
