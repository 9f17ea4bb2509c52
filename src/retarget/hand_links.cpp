#include "retarget/hand_links.h"

namespace understudy {

void place_hand(const ArmShape& arm, const Pose& world, std::vector<Ball>& balls) {
  balls.clear();
  for (const Probe& probe : arm.probes) {
    if (probe.segment == ArmSegment::Hand) balls.push_back({probe.centre.in(world), probe.radius});
  }
}

float touch_weight(const Settings& settings, Side side) {
  const bool pinned = settings.hand_space != HandSpace::Body;
  return settings.touch * (1.0F - (pinned ? settings.hand_ik[side] : 0.0F));
}

float hand_ratio(const Setup& setup, Side side, const Motion& motion) {
  const float ratio =
      setup.target.shape.arm(side).hand_reach / setup.source.shape.arm(side).hand_reach;
  return std::clamp(ratio, 0.5F * motion.scale, 3.0F * motion.scale);
}

}  // namespace understudy
