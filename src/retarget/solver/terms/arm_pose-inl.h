// Keeps an arm near its transferred pose, and its clavicle and elbow within their limits.
#if defined(UNDERSTUDY_ARM_POSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_ARM_POSE_INL_H
#undef UNDERSTUDY_ARM_POSE_INL_H
#else
#define UNDERSTUDY_ARM_POSE_INL_H
#endif

#include "retarget/solver/trial_arm-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// Penalises a bone's direction for leaving the transferred one. `bending` is the derivative of its
/// end by the elbow's angle.
template <int kUsed>
HWY_INLINE void add_bone(ArmEquations& equations, int arm, const Vec& was, const Vec& now,
                         const Vec& bending, float cost, float arm_length) {
  const Real weight = cost / max(dot(was, was), 1e-4F * arm_length * arm_length);
  const Real none = 0.0F;
  equations.add<kUsed>(arm, {none, now.z, -now.y, bending.x, none}, now.x - was.x, weight);
  equations.add<kUsed>(arm, {-now.z, none, now.x, bending.y, none}, now.y - was.y, weight);
  equations.add<kUsed>(arm, {now.y, -now.x, none, bending.z, none}, now.z - was.z, weight);
}

/// `bend` is the elbow's before the solve, in radians.
inline void add_pose(ArmEquations& equations, int arm, const Real* angles, const TrialArm& trial,
                     const LimbPose& limb, Real bend, float arm_length) {
  // Costs per squared radian that a joint is turned from the source's pose.
  constexpr float kUpperArmCost = 1.3F;
  constexpr float kForearmCost = 0.3F;
  constexpr float kClavicleCost = 0.06F;
  const Vec forearm = trial.wrist() - trial.elbow();
  const Vec bending = cross(trial.hinge(), forearm);
  add_bone<kElbow>(equations, arm, limb.middle - limb.root, trial.elbow() - trial.shoulder(),
                   bending, kUpperArmCost, arm_length);
  add_bone<kClavicle>(equations, arm, limb.end - limb.middle, forearm, bending, kForearmCost,
                      arm_length);

  const int first = arm * kArmUnknowns;
  const Real strain =
      angles[kClavicle] - clamp(angles[kClavicle], -10.0F * kDegree, 50.0F * kDegree);
  equations.add(first + kClavicle, angles[kClavicle], kClavicleCost);
  equations.add(first + kClavicle, strain, select(abs(strain) > 0.0F, 100.0F, 0.0F));
  // An elbow neither locks straight nor folds flat, unless the source's does.
  const Real excess = angles[kElbow] - clamp(angles[kElbow], min((8.0F * kDegree) - bend, 0.0F),
                                             max((150.0F * kDegree) - bend, 0.0F));
  equations.add(first + kElbow, excess, select(abs(excess) > 0.0F, 1000.0F, 0.0F));
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
