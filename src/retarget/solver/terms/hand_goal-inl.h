// The goals that the terms for hands add: on each other, the body, the floor or a prop.
#if defined(UNDERSTUDY_HAND_GOAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_HAND_GOAL_INL_H
#undef UNDERSTUDY_HAND_GOAL_INL_H
#else
#define UNDERSTUDY_HAND_GOAL_INL_H
#endif

#include "retarget/kernels/shape-inl.h"
#include "retarget/plan/limb_pairs.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// Holds a palm at the offset `wanted` from `other`, which is a position from before the solve.
struct HandGoal {
  static constexpr int kNoArm = -1;

  int arm = 0;             ///< Index into the arm pairs.
  int other_arm = kNoArm;  ///< The arm that carries the other point, if one does.
  ArmSegment other_segment = ArmSegment::Hand;
  Vec other;
  Vec wanted;  ///< From the other point to the palm.
  Vec weight;  ///< Along each world axis; 1 holds to within a millimetre or so.
  Vec normal;  ///< Of the skin that is touched, times the added weight along it.
};

/// The goals of a motion. In a lane where one does not hold, it has no weight.
class HandGoals {
 public:
  explicit HandGoals(int frame_count) : lists_((frame_count + kLanes - 1) / kLanes) {}
  [[nodiscard]] std::vector<HandGoal>& at(int frame) { return lists_[frame / kLanes]; }

 private:
  std::vector<std::vector<HandGoal>> lists_;
};

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
