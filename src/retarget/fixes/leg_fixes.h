// Fixes of a leg's joints, which must take the foot's goals along.
#pragma once
#include "retarget/fixes/timed_fix.h"
#include "retarget/solver/goals.h"
#include "retarget/solver/solver_plan.h"

namespace understudy {

/// `goals` has those of the own frames, foot by foot within each; or none, for FK.
void fix_leg(const SolverPlan& plan, const TimedFix& timed, std::span<FootGoal> goals,
             Motion& motion);

}  // namespace understudy
