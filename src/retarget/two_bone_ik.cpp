#include "retarget/two_bone_ik.h"

#include <algorithm>

#include "core/math.h"
#include "rig/align.h"

namespace understudy {

glm::vec3 LimbPose::softened(const glm::vec3& goal) const {
  const float distance = glm::distance(root, goal);
  const float easy = easy_reach();
  if (distance <= easy) return goal;
  const float slack = std::max(length() - easy, 1e-6F * distance);
  const float reached = easy + (slack * (1.0F - std::exp((easy - distance) / slack)));
  return glm::mix(root, goal, reached / distance);
}

glm::vec3 LimbPose::bend_axis() const {
  const glm::vec3 upper = middle - root;
  const glm::vec3 lower = end - middle;
  const glm::vec3 normal = unit_or(glm::cross(upper, lower), hinge);
  const float trust = ramp(10.0F * kDegree, 25.0F * kDegree, angle_between(upper, lower));
  return unit_or(glm::mix(hinge, normal, trust), hinge);
}

float LimbPose::easy_reach() const {
  return std::max(kEasyReach * length(), glm::distance(root, end));
}

LimbTurns solve_two_bone(const LimbPose& limb, const glm::vec3& goal) {
  const glm::vec3 upper = limb.middle - limb.root;
  const glm::vec3 lower = limb.end - limb.middle;
  const glm::vec3 axis = limb.bend_axis();
  const float spread = glm::length(reject(upper, axis)) * glm::length(reject(lower, axis));
  if (spread < 1e-6F * limb.length() * limb.length()) {
    return {.upper = arc(limb.end - limb.root, goal - limb.root)};
  }

  // The law of cosines as a change from the present bend, which keeps its precision when straight.
  const float bend = signed_angle(upper, lower, axis);
  const float now = glm::distance(limb.root, limb.end);
  const float wanted = glm::distance(limb.root, goal);
  const float half_sine = std::sin(bend / 2.0F);
  const float squared = (half_sine * half_sine) + ((now - wanted) * (now + wanted) / (4 * spread));
  float new_bend = 2.0F * std::asin(std::sqrt(std::clamp(squared, 0.0F, 1.0F)));
  // A joint that is locked backwards passes through straight before it bends the right way.
  if (bend < 0.0F) {
    new_bend -= 2.0F * std::min(new_bend, -bend) * (1.0F - ramp(-bend, -4.0F * bend, new_bend));
  }
  const glm::quat lower_turn = glm::angleAxis(new_bend - bend, axis);
  return {arc(upper + lower_turn * lower, goal - limb.root), lower_turn};
}

LimbPose limb_pose(const RigData& rig, const Limb& limb, const Pose& world) {
  return {world[limb.upper].translation, world[limb.lower].translation, world[limb.end].translation,
          rig.turn_of(world, limb.upper) * aligned_hinge(limb)};
}

void apply_turns(const RigData& rig, const Limb& limb, Pose& world, const LimbTurns& turns) {
  const glm::quat end = world[limb.end].rotation;
  rig.tree.turn(world, limb.lower, turns.lower);
  rig.tree.turn(world, limb.upper, turns.upper);
  rig.tree.orient(world, limb.end, end);
}

void reach(const RigData& rig, const Limb& limb, Pose& world, const glm::vec3& goal) {
  const LimbPose pose = limb_pose(rig, limb, world);
  apply_turns(rig, limb, world, solve_two_bone(pose, pose.softened(goal)));
}

}  // namespace understudy
