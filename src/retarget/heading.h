// Where a body stands on the floor and which way it faces. Poses are world poses in stage space.
#pragma once
#include <span>

#include "rig/rig_data.h"

namespace understudy {

/// A turn about the vertical through the origin, then a shift.
struct FloorMove {
  float yaw = 0.0F;
  glm::vec3 shift{0.0F};

  [[nodiscard]] Transform transform() const { return {shift, glm::angleAxis(yaw, kUp)}; }
  /// A share of the move along its line or arc. Shares add up, and may lie outside 0 to 1.
  [[nodiscard]] FloorMove part(float share) const;
};

/// The point of the floor under the hips.
glm::vec3 floor_place(const RigData& rig, const Pose& world);

/// Per frame, the pelvis's turn about the vertical: unwrapped, and held while it is upside down.
std::vector<float> headings(const RigData& rig, std::span<const Pose> frames);

/// The move with this `yaw` that takes the body's place in `from` to that in `to`.
FloorMove move_between(const RigData& rig, const Pose& from, const Pose& to, float yaw);

/// Whether a joint lies low enough to be a root. One at hip height bobs and tumbles.
bool stands_on_floor(const RigData& rig, int node);

/// Whether `node` ever leaves its place or its rotation in the first frame.
bool stirs(const RigData& rig, std::span<const Pose> frames, int node);

}  // namespace understudy
