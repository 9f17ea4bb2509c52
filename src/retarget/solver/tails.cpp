#include "retarget/solver/tails.h"

#include <algorithm>

#include "rig/anatomy.h"

namespace understudy {

void lift_tail(const Setup& setup, const Chain& tail, const Frame& target) {
  constexpr float kClearance = 0.1F;  // Leg lengths; the tail's own thickness.
  constexpr float kEasing = 0.15F;    // Radians over which the lift sets in.
  const RigData& rig = setup.target;
  const int root = tail.joints.front();
  const int last = tail.joints.back();
  const BodyPoint tip = BodyPoint::at(
      rig.reference, last, rig.reference[tail.tip == kNoNode ? last : tail.tip].translation);
  const glm::vec3 along = tip.in(target)-target[root].translation;
  const float length = glm::length(along);
  if (length < kClearance * rig.size) return;
  // One that lies on the floor at rest may go on doing so.
  const float lowest = std::min(rig.shape.floor + (kClearance * rig.size), tip.in(rig.reference).y);
  const auto pitch = [length](float rise) {
    return std::asin(std::clamp(rise / length, -1.0F, 1.0F));
  };
  const float lacking = pitch(lowest - target[root].translation.y) - pitch(along.y);
  const float eased = std::clamp(lacking + kEasing, 0.0F, 2.0F * kEasing);
  const float lift = std::max(lacking, eased * eased / (4.0F * kEasing));
  // A tail that hangs straight down has no side to be lifted to.
  const float share =
      setup.settings.floor * smoothstep(0.1F, 0.4F, glm::length(horizontal(along)) / length);
  target.rotate(root, glm::angleAxis(share * lift, unit_or(glm::cross(along, kUp), kLeft)));
}

}  // namespace understudy
