// The objective of one frame: all the terms, and the springs that hold the body near its
// transferred pose and near what the frames around it do.
#pragma once

#include "retarget/solver/terms/terms.h"

namespace understudy {

/// Ties the corrections of a frame to `corrections`, `stiffness` times as firmly as to zero.
struct Tie {
  std::span<const Block> corrections;
  float stiffness = 0.0F;
};

/// It allocates only when it is made.
class Objective {
 public:
  explicit Objective(const SolverPlan& plan);

  /// See TrialPose::load.
  void load(FrameView transferred, float heading = 0.0F) { pose_.load(transferred, heading); }
  /// Improves `corrections` by one Gauss-Newton step, which `damping` shortens as a tie would.
  /// Returns the step's largest part.
  float step(const Goals& goals, const Tie& tie, float damping, std::span<Block> corrections);
  /// Puts `corrections` on the frame that was loaded.
  void write(std::span<const Block> corrections, const Frame& frame);

 private:
  const SolverPlan* plan_;
  TrialPose pose_;
  Equations equations_;
};

}  // namespace understudy
