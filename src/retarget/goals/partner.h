// The touches of one character's hands on another character.
#pragma once

#include "retarget/goals/hand_aims.h"
#include "retarget/solver/solver_plan.h"

namespace understudy {

class Partner {
 public:
  /// Both motions are solved, and have as many own frames. `turn` takes the partner's model space
  /// to ours. `share` is how much of the way our hand goes to meet one of theirs.
  Partner(const SolverPlan& plan, const Motion& motion, const Setup& their_setup,
          const Motion& their_motion, float turn, float share);

  [[nodiscard]] bool is_touched() const { return !hands_.empty(); }
  void add_pins(int frame, std::vector<Pin>& pins) const;

 private:
  struct Hand {
    BodyPoint palm;
    std::vector<float> weights;  ///< Per own frame.
    /// From the palm as it was solved alone to its place on the partner, times a weight.
    std::vector<glm::vec4> ways;
    std::vector<glm::vec3> palms;
  };

  int first_;
  std::vector<Hand> hands_;
};

}  // namespace understudy
