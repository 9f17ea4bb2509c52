// What the user asks of the arms: spacing, offsets, and hands pulled to the source's position.
// Offline and live both take these steps.
#if defined(UNDERSTUDY_ARM_CONTROLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_ARM_CONTROLS_INL_H
#undef UNDERSTUDY_ARM_CONTROLS_INL_H
#else
#define UNDERSTUDY_ARM_CONTROLS_INL_H
#endif

#include "retarget/kernels/limb-inl.h"
#include "retarget/kernels/transfer-inl.h"
#include "retarget/plan/limb_pairs.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

inline void space_arm(const Setup& setup, const Limb& arm, const Poses& world) {
  if (setup.settings.arm_spacing == 0.0F) return;
  const RigData& rig = setup.target;
  const Chain* spine = find_chain(rig.mapping, ChainRole::Spine);
  const int chest = spine != nullptr ? spine->joints.back() : world.rows().hips();
  // Towards the T-pose: most for an arm that hangs, and not at all for one held straight out.
  const Vec out = world.delta_of(rig, chest) * Vec(arm.side == Side::Left ? kLeft : -kLeft);
  const Vec axis =
      cross(unit_or(world.position_of(arm.lower) - world.position_of(arm.upper), out), out);
  world.rotate(arm.upper, from_rotation_vector(axis * (setup.settings.arm_spacing * kDegree)));
}

struct Shoulders {
  Shoulders(const RigData& rig, const Limb& arm, const Poses& world) {
    const auto other = find_arm(rig.mapping, arm.side == Side::Left ? Side::Right : Side::Left);
    const int far = other ? other->upper : arm.upper;
    middle = (world.position_of(arm.upper) + world.position_of(far)) * 0.5F;
    span = (glm::length(offset_between(rig.aligned, arm.upper, far)) / 2.0F) +
           LimbPose(rig, arm, world).span();
  }

  Vec middle;
  Real span;  ///< From there to the wrist of an outstretched arm.
};

inline Vec hand_goal(const Setup& setup, const ArmPair& arms, const SceneMap& scene,
                     const Poses& from, const Poses& to) {
  const Vec wrist = from.position_of(arms.source.end);
  if (setup.settings.hand_space == HandSpace::Scene) return scene_position(scene, wrist);
  if (setup.settings.hand_space == HandSpace::World) {
    return wrist * (setup.source.true_scale / setup.target.true_scale);
  }
  const Shoulders theirs(setup.source, arms.source, from);
  const Shoulders ours(setup.target, arms.target, to);
  return ours.middle +
         (wrist - theirs.middle) * select(theirs.span > 0.0F, ours.span / theirs.span, 0.0F);
}

inline void pull_hand(const Setup& setup, const ArmPair& arms, const SceneMap& scene,
                      const Poses& from, const Poses& to) {
  const Limb& arm = arms.target;
  const float weight = setup.settings.hand_ik[arm.side];
  const glm::vec3& offset = setup.settings.hand_offset[arm.side];
  if (weight == 0.0F && offset == glm::vec3(0.0F)) return;
  const LimbPose pose(setup.target, arm, to);
  const Vec goal = mix(pose.end, hand_goal(setup, arms, scene, from, to), weight) +
                   body_offset(setup.target, to, offset);
  apply_rotations(arm, to, solve_two_bone(pose, pose.softened(goal)));
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
