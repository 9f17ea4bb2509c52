// A hand that touches something lies as the source's does. A free one goes with its forearm.

#include "retarget/solver/terms/terms.h"

namespace understudy {

void add_wrists(const Trial& trial) {
  for (const ArmPair& arm : trial.plan.arms) {
    const int hand = arm.target.end;
    float force = 0.0F;
    for (const Pin& pin : trial.goals.pins) {
      if (pin.point.node == hand || pin.other.node == hand)
        force += std::max(pin.onto.force, pin.along.force);
    }
    if (force == 0.0F || trial.plan.linkage.link_of(hand) == kNoLink) continue;
    const glm::vec3 turn = trial.pose.turn_of(hand);
    for (const glm::vec3& axis : {kLeft, kUp, kForward}) {
      Slopes& slopes =
          trial.equations.add_row(-glm::dot(turn, axis), 1.0F / (weights::kSteadyHand * force));
      trial.pose.add_turn_slopes(slopes, hand, axis);
    }
  }
}

}  // namespace understudy
