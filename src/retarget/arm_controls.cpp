#include "retarget/arm_controls.h"

#include "core/slots.h"
#include "retarget/two_bone_ik.h"

namespace understudy {
namespace {

struct Shoulders {
  glm::vec3 middle;
  float span;  ///< From there to the wrist of an outstretched arm.
};

Shoulders shoulders_of(const RigData& rig, const Limb& arm, const Pose& world) {
  const auto other = find_arm(rig.mapping, arm.side == Side::Left ? Side::Right : Side::Left);
  const int far = other ? other->upper : arm.upper;
  return {(world[arm.upper].translation + world[far].translation) / 2.0F,
          (glm::length(offset_between(rig.aligned, arm.upper, far)) / 2.0F) +
              limb_pose(rig, arm, world).length()};
}

glm::vec3 hand_goal(const Setup& setup, const ArmPair& arms, const Motion& motion, int frame) {
  const glm::vec3 wrist = motion.source[frame][arms.source.end].translation;
  if (setup.settings.hand_space == HandSpace::Scene) return motion.scene(wrist);
  if (setup.settings.hand_space == HandSpace::World) {
    return wrist * (setup.source.true_scale / setup.target.true_scale);
  }
  const Shoulders theirs = shoulders_of(setup.source, arms.source, motion.source[frame]);
  const Shoulders ours = shoulders_of(setup.target, arms.target, motion.target[frame]);
  return ours.middle + (wrist - theirs.middle) * (theirs.span > 0 ? ours.span / theirs.span : 0.0F);
}

}  // namespace

std::vector<ArmPair> pair_arms(const Setup& setup, const Pairing& pairing) {
  std::vector<ArmPair> pairs;
  for (const Side side : kSides) {
    const auto ours = find_arm(setup.target.mapping, side);
    const auto theirs = find_arm(setup.source.mapping, side);
    if (!ours || !theirs) continue;
    const Drive& drive = pairing.drives[ours->upper];
    if (drive.main_source() == theirs->upper && drive.weight > 0) pairs.push_back({*ours, *theirs});
  }
  return pairs;
}

glm::vec3 body_offset(const RigData& rig, const Pose& world, const glm::vec3& metres) {
  if (metres == glm::vec3(0.0F)) return metres;
  const float heading = twist_angle(rig.turn_of(world, rig.mapping.node(Slot::Hips)), kUp);
  return glm::angleAxis(heading, kUp) * metres / rig.true_scale;
}

void space_arms(const Setup& setup, std::span<const ArmPair> arms, Motion& motion) {
  const RigData& rig = setup.target;
  if (setup.settings.arm_spacing == 0.0F) return;
  for (const ArmPair& pair : arms) {
    const Limb& arm = pair.target;
    const Chain* spine = find_chain(rig.mapping, ChainRole::Spine);
    const int chest = spine != nullptr ? spine->joints.back() : rig.mapping.node(Slot::Hips);
    for (Pose& world : motion.target) {
      // Towards the T-pose: most for an arm that hangs, and not at all for one held straight out.
      const glm::vec3 out = rig.turn_of(world, chest) * (arm.side == Side::Left ? kLeft : -kLeft);
      const glm::vec3 axis =
          glm::cross(unit_or(offset_between(world, arm.upper, arm.lower), out), out);
      rig.tree.turn(world, arm.upper,
                    from_rotation_vector(axis * (setup.settings.arm_spacing * kDegree)));
    }
  }
}

void pull_hands(const Setup& setup, std::span<const ArmPair> arms, Motion& motion) {
  for (const ArmPair& pair : arms) {
    const Limb& arm = pair.target;
    const float weight = setup.settings.hand_ik[arm.side];
    const glm::vec3& offset = setup.settings.hand_offset[arm.side];
    if (weight == 0.0F && offset == glm::vec3(0.0F)) continue;
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      Pose& world = motion.target[frame];
      const glm::vec3 goal =
          glm::mix(world[arm.end].translation, hand_goal(setup, pair, motion, frame), weight);
      reach(setup.target, arm, world, goal + body_offset(setup.target, world, offset));
    }
  }
}

}  // namespace understudy
