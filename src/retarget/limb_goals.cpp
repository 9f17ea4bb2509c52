#include "retarget/limb_goals.h"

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

}  // namespace

std::vector<LimbPair> pair_limbs(const Setup& setup, const Pairing& pairing) {
  std::vector<LimbPair> pairs;
  for (const Limb& ours : find_limbs(setup.target.mapping)) {
    const Drive& drive = pairing.drives[ours.upper];
    for (const Limb& theirs : find_limbs(setup.source.mapping)) {
      if (theirs.is_leg == ours.is_leg && drive.main_source() == theirs.upper && drive.weight > 0) {
        pairs.push_back({ours, theirs});
      }
    }
  }
  return pairs;
}

glm::vec3 foot_goal(const Setup& setup, const LimbPair& legs, const Motion& motion, int frame) {
  const Pose& source = motion.source[frame];
  const Pose& target = motion.target[frame];
  const glm::vec3 ours =
      target[legs.target.upper].translation - hip_centre(setup.target.mapping, target);
  const glm::vec3 theirs =
      source[legs.source.upper].translation - hip_centre(setup.source.mapping, source);
  return motion.scene(source[legs.source.end].translation) +
         horizontal(ours - motion.scale * theirs);
}

glm::vec3 hand_goal(const Setup& setup, const LimbPair& arms, const Motion& motion, int frame) {
  const glm::vec3 wrist = motion.source[frame][arms.source.end].translation;
  if (setup.settings.hand_space == HandSpace::Scene) return motion.scene(wrist);
  if (setup.settings.hand_space == HandSpace::World) {
    return wrist * (setup.source.true_scale / setup.target.true_scale);
  }
  const Shoulders theirs = shoulders_of(setup.source, arms.source, motion.source[frame]);
  const Shoulders ours = shoulders_of(setup.target, arms.target, motion.target[frame]);
  return ours.middle + (wrist - theirs.middle) * (theirs.span > 0 ? ours.span / theirs.span : 0.0F);
}

void pull_limbs(const Setup& setup, std::span<const LimbPair> limbs, Motion& motion) {
  for (const LimbPair& pair : limbs) {
    const Limb& limb = pair.target;
    const float weight = (limb.is_leg ? setup.settings.foot_ik : setup.settings.hand_ik)[limb.side];
    for (int frame = 0; weight > 0.0F && frame < motion.frame_count(); ++frame) {
      Pose& world = motion.target[frame];
      const glm::vec3 goal = (limb.is_leg ? foot_goal : hand_goal)(setup, pair, motion, frame);
      reach(setup.target, limb, world, glm::mix(world[limb.end].translation, goal, weight));
    }
  }
}

}  // namespace understudy
