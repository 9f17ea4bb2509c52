// The terms of the objective, one to a file. Each adds its rows for one frame.
#pragma once

#include "retarget/solver/goals.h"
#include "retarget/solver/solver_plan.h"
#include "retarget/solver/trial_pose.h"

namespace understudy {

/// One frame in the middle of a step.
struct Trial {
  const SolverPlan& plan;
  const Goals& goals;
  const TrialPose& pose;
  std::span<const Block> corrections;
  Equations& equations;
  /// How much stiffer the body is than its weights say, by being tied to other frames. What must
  /// hold in every frame is strengthened as much.
  float firmness;

  [[nodiscard]] const RigData& rig() const { return plan.setup.target; }
  /// The length that weights count in.
  [[nodiscard]] float unit() const { return rig().shape.bulk; }

  /// How near a bound must be to get a row. A stiffer body moves less in one step.
  [[nodiscard]] float watched_share() const { return firmness > 4.0F ? 0.3F : 1.0F; }
  [[nodiscard]] float watched_gap() const {
    return weights::kWatchedGap * watched_share() * unit();
  }

  /// A row that wants `distance` metres, of an error that is `error` metres long in all.
  [[nodiscard]] Slopes& pull(float distance, float error, const weights::Strength& strength) const {
    return equations.add_row(distance / unit(),
                             strength.give + (error / (unit() * strength.force)));
  }
  /// A row that wants at least `distance` metres.
  [[nodiscard]] Slopes& push(float distance, const weights::Strength& strength) const {
    return equations.add_row(distance / unit(), strength.give, 0.0F, strength.force);
  }
};

void add_feet(const Trial& trial);
void add_pins(const Trial& trial);
void add_wrists(const Trial& trial);
void add_limits(const Trial& trial);
void add_supports(const Trial& trial);
void add_collisions(const Trial& trial);

}  // namespace understudy
