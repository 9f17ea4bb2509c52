#include "retarget/kernels/arms.h"

#include "simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/kernels/arms.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/arm_controls-inl.h"
#include "retarget/kernels/arm_solver-inl.h"
#include "retarget/kernels/links_to_body-inl.h"
#include "retarget/kernels/links_to_floor-inl.h"
#include "retarget/kernels/links_together-inl.h"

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

void fit_arms(const Setup& setup, std::span<const ArmPair> arms, std::optional<float> grip,
              Motion& motion) {
  if (arms.empty()) return;
  Links links(motion.frame_count());
  if (grip) {
    link_grip(setup, *grip, motion, links);
  } else {
    link_hands_together(setup, arms, motion, links);
    link_hands_to_body(setup, arms, motion, links);
    link_hands_to_floor(setup, arms, motion, links);
  }
  solve_arms(setup, arms, links, motion);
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

void fit_arms(const Setup& setup, std::span<const ArmPair> arms, std::optional<float> grip,
              Motion& motion) {
  UNDERSTUDY_KERNEL(fit_arms)(setup, arms, grip, motion);
}

}  // namespace understudy
#endif
