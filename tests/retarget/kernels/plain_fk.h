// Forward kinematics one pose at a time, over every node, with no short cuts.
#pragma once
#include "retarget/plan/plan.h"

namespace understudy::test {

/// The target's world poses in stage space, with the twist spread.
std::vector<Pose> plain_fk(const RetargetPlan& plan, const Clip& clip);

}  // namespace understudy::test
