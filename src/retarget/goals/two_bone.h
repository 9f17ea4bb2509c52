// Two-bone IK, by which the settings reshape the transferred pose.
#pragma once

#include "retarget/frames.h"
#include "rig/anatomy.h"

namespace understudy {

/// The normal of a limb's own plane once it is clearly bent, and `hinge` until then.
inline glm::vec3 bending_axis(const glm::vec3& upper, const glm::vec3& lower,
                              const glm::vec3& hinge) {
  constexpr float kBarelyBent = 0.985F;  // The cosines of 10 and 25 degrees.
  constexpr float kClearlyBent = 0.906F;
  const float cosine = glm::dot(upper, lower) /
                       std::sqrt((glm::dot(upper, upper) * glm::dot(lower, lower)) + 1e-30F);
  const float trust = 1.0F - smoothstep(kClearlyBent, kBarelyBent, cosine);
  return unit_or(glm::mix(hinge, unit_or(glm::cross(upper, lower), hinge), trust), hinge);
}

/// Brings the limb's end towards `goal`, and leaves its rotation as it is. Near its full length the
/// limb reaches ever less, so that it never snaps straight. A goal where the end already is changes
/// nothing.
void reach_for(const RigData& rig, const Limb& limb, const glm::vec3& goal, const Frame& world);

}  // namespace understudy
