// Minimises the objective over a whole clip.
#pragma once
#include <functional>

#include "retarget/solver/objective.h"

namespace understudy {

/// Corrects the own frames of `motion.target`. `goals_at` is called from any thread. With `loops`,
/// the corrections end as they start.
void solve_trajectory(const SolverPlan& plan, const std::function<Goals(int)>& goals_at, bool loops,
                      Motion& motion);

}  // namespace understudy
