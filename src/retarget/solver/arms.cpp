#include "math/simd/targets.h"
#include "retarget/solver/ops.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/solver/arms.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/arm_controls-inl.h"
#include "retarget/solver/arm_solver-inl.h"
#include "retarget/solver/terms/hand_on_body-inl.h"
#include "retarget/solver/terms/hand_on_floor-inl.h"
#include "retarget/solver/terms/hands_together-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

void space_arms(const Setup& setup, std::span<const ArmPair> arms, Motion& motion) {
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    for (const ArmPair& arm : arms) space_arm(setup, arm.target, motion.target[at]);
  }
}

void pull_hands(const Setup& setup, std::span<const ArmPair> arms, Motion& motion) {
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    for (const ArmPair& arm : arms)
      pull_hand(setup, arm, motion.scene, motion.source[at], motion.target[at]);
  }
}

void solve_arms(const Setup& setup, std::span<const ArmPair> arms, std::optional<float> grip,
                Motion& motion) {
  if (arms.empty()) return;
  HandGoals goals(motion.frame_count());
  if (grip) {
    add_grip_goals(setup, *grip, motion, goals);
  } else {
    add_meeting_goals(setup, arms, motion, goals);
    add_body_goals(setup, arms, motion, goals);
    add_floor_goals(setup, arms, motion, goals);
  }
  minimise_terms(setup, arms, goals, motion);
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

void space_arms(const Setup& setup, std::span<const ArmPair> arms, Motion& motion) {
  UNDERSTUDY_KERNEL(space_arms)(setup, arms, motion);
}

void pull_hands(const Setup& setup, std::span<const ArmPair> arms, Motion& motion) {
  UNDERSTUDY_KERNEL(pull_hands)(setup, arms, motion);
}

void solve_arms(const Setup& setup, std::span<const ArmPair> arms, std::optional<float> grip,
                Motion& motion) {
  UNDERSTUDY_KERNEL(solve_arms)(setup, arms, grip, motion);
}

}  // namespace understudy
#endif
