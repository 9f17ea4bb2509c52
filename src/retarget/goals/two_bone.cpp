#include "retarget/goals/two_bone.h"

#include "rig/pose/pose.h"

namespace understudy {

namespace {

float soft_reach(float distance, float now, float span) {
  constexpr float kEasyReach = 0.98F;  // Of the span.
  const float easy = std::max(kEasyReach * span, now);
  if (distance <= easy) return distance;
  const float slack = std::max(span - easy, 1e-6F * distance);
  return easy + (slack * (1.0F - std::exp((easy - distance) / slack)));
}

}  // namespace

void reach_for(const RigData& rig, const Limb& limb, const glm::vec3& goal, const Frame& world) {
  const glm::vec3 upper = offset_between(world, limb.upper, limb.lower);
  const glm::vec3 lower = offset_between(world, limb.lower, limb.end);
  const glm::vec3 way = goal - world[limb.upper].translation;
  const glm::vec3 axis =
      bending_axis(upper, lower, rig.delta_of(world, limb.upper) * aligned_hinge(limb));
  const float spread = glm::length(reject(upper, axis)) * glm::length(reject(lower, axis));
  const float span = glm::length(upper) + glm::length(lower);
  const glm::quat end = world[limb.end].rotation;
  if (spread > 1e-6F * span * span) {
    // The law of cosines as a change from the present bend, which keeps its precision when
    // straight.
    const float bend = signed_angle(upper, lower, axis);
    const float now = glm::length(upper + lower);
    const float wanted = soft_reach(glm::length(way), now, span);
    const float squared =
        std::pow(std::sin(0.5F * bend), 2.0F) + ((now - wanted) * (now + wanted) / (4.0F * spread));
    float new_bend = 2.0F * std::asin(std::sqrt(std::clamp(squared, 0.0F, 1.0F)));
    // A joint that is locked backwards passes through straight before it bends the right way.
    if (bend < 0.0F)
      new_bend -=
          2.0F * std::min(new_bend, -bend) * (1.0F - smoothstep(-bend, -4.0F * bend, new_bend));
    world.rotate(limb.lower, glm::angleAxis(new_bend - bend, axis));
  }
  world.rotate(limb.upper, arc(offset_between(world, limb.upper, limb.end), way));
  world.orient(limb.end, end);
}

}  // namespace understudy
