// Knees and elbows neither lock nor fold flat, and the hips sink only so far.

#include "retarget/solver/terms/terms.h"

namespace understudy {

void add_limits(const Trial& trial) {
  const auto keep = [&](int block, const Block& slope, float room,
                        const weights::Strength& strength) {
    const weights::Strength firm = strength.times(trial.firmness);
    trial.equations.add_row(-room, firm.give, 0.0F, firm.force).add(block, slope);
  };
  const std::vector<Link>& links = trial.plan.linkage.links();
  for (int link = 0; link < std::ssize(links); ++link) {
    if (!links[link].is_hinge || links[link].next == kNoNode) continue;
    const float was = trial.pose.transferred_bend(link);
    const float bend = trial.pose.bend(link);
    const float to_straight = bend - std::min(was, weights::kStraightest);
    const float to_folded = std::max(was, weights::kMostFolded) - bend;
    if (const float room = std::min(to_straight, to_folded);
        room < weights::kWatchedAngle * trial.watched_share()) {
      keep(links[link].block, {0.0F, 0.0F, 0.0F, to_straight < to_folded ? 1.0F : -1.0F}, room,
           weights::kJointLimit);
    }
  }
  const float room = trial.corrections[kShiftBlock].y + trial.plan.deepest_drop;
  if (room < 2.0F * weights::kWatchedGap) keep(kShiftBlock, {kUp, 0.0F}, room, weights::kDropLimit);
}

}  // namespace understudy
