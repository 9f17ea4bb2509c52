#include "edit/heading.h"

namespace understudy {

FloorMove FloorMove::part(float share) const {
  const float half = std::sin(yaw / 2.0F);
  // A whole turn has no one centre, so it too goes along a line.
  if (std::abs(half) < 0.02F) return {yaw * share, shift * share};
  const glm::quat bend = glm::angleAxis(yaw * (share - 1.0F) / 2.0F, kUp);
  return {yaw * share, bend * shift * (std::sin(yaw * share / 2.0F) / half)};
}

bool stands_on_floor(const RigData& rig, int node) {
  return rig.spec.root.has_value() || rig.is_near_floor(node);
}

}  // namespace understudy
