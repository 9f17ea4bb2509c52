// The objective for one live pose. Speed is paid for against the last step alone.

#include "retarget/goals/controls.h"
#include "retarget/live/memory.h"

namespace understudy {

void solve_live(LiveMemory& memory, float seconds, FrameView from, const Frame& to) {
  constexpr float kLag = 0.07F;  // Seconds in which a correction that nothing holds fades.
  constexpr float kStiffestTie = 1000.0F;
  constexpr int kFirstSteps = 8;
  constexpr int kMostSteps = 3;
  constexpr float kShortStep = 0.03F;
  const SolverPlan& plan = memory.plan->solver;
  memory.rests.clear();
  memory.pins.clear();
  bend_under_hips(plan, memory.scene, from, to);
  const float floor = plan_live_feet(memory, seconds, from, to);
  pull_hands(plan, memory.scene, from, to, memory.pins);
  plan_live_touches(memory, seconds, from, to);

  if (memory.fresh) std::ranges::fill(memory.corrections, Block(0.0F));
  // A bias keeps corrections that die away from becoming subnormal numbers, which are slow.
  std::ranges::transform(memory.corrections, memory.earlier.begin(),
                         [](const Block& block) { return block + 1e-12F; });
  const Tie tie{memory.earlier,
                memory.fresh ? 0.0F : kLag / std::max(seconds, kLag / kStiffestTie)};
  const Goals goals{floor, memory.foot_goals, memory.rests, memory.pins};
  memory.objective.load(to);
  const int steps = memory.fresh ? kFirstSteps : (seconds > 0.0F ? kMostSteps : 0);
  for (int step = 0; step < steps; ++step) {
    const float damping = memory.fresh ? 1.0F : 0.0F;
    if (memory.objective.step(goals, tie, damping, memory.corrections) < kShortStep &&
        !memory.fresh)
      break;
  }
  memory.objective.write(memory.corrections, to);
  remember_feet(memory, to);
}

}  // namespace understudy
