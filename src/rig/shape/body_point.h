#pragma once
#include "math/math.h"

namespace understudy {

/// A point that goes with a joint. Poses here are world poses.
struct BodyPoint {
  int node = kNoNode;
  glm::vec3 offset{0.0F};  ///< Along the joint's axes, in world lengths.

  /// The point of `node` that lies at `position` in `world`.
  static BodyPoint at(const Pose& world, int node, const glm::vec3& position) {
    return {node, glm::conjugate(world[node].rotation) * (position - world[node].translation)};
  }

  template <typename World>
  [[nodiscard]] glm::vec3 in(const World& world) const {
    return world[node].translation + world[node].rotation * offset;
  }
};

}  // namespace understudy
