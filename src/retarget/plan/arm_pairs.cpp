#include "retarget/plan/arm_pairs.h"

#include "base/slots.h"

namespace understudy {

std::vector<ArmPair> pair_arms(const Setup& setup, const Pairing& pairing) {
  std::vector<ArmPair> pairs;
  for (const Side side : kSides) {
    const auto ours = find_arm(setup.target.mapping, side);
    const auto theirs = find_arm(setup.source.mapping, side);
    const bool shaped = !setup.target.shape.arm(side).probes.empty() &&
                        !setup.source.shape.arm(side).probes.empty();
    if (!ours || !theirs || !shaped) continue;
    const Drive& drive = pairing.drives[ours->upper];
    if (drive.main_source() == theirs->upper && drive.weight > 0) pairs.push_back({*ours, *theirs});
  }
  return pairs;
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
