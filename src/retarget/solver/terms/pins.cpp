// Hands stay on each other, on the body, on a prop or on the scenery.

#include "retarget/solver/terms/terms.h"

namespace understudy {

namespace {

bool is_on_arm(const RigData& rig, int node) {
  return std::ranges::any_of(rig.shape.arms, [&](const ArmShape& arm) {
    return !arm.probes.empty() && rig.tree.carries(arm.probes.front().centre.node, node);
  });
}

void add_pin(const Trial& trial, const Pin& pin) {
  const bool in_world = pin.other.node == kNoNode;
  // The trunk and the legs do not come to meet a hand, but the other arm does.
  const bool both_move = !in_world && is_on_arm(trial.rig(), pin.other.node);
  const glm::vec3 point = pin.point.in(trial.pose);
  const glm::vec3 other = in_world ? pin.other.offset : pin.other.in(trial.pose);
  const glm::vec3 error = other + pin.apart - point;
  const auto pull = [&](const glm::vec3& axis, float length, const weights::Strength& strength) {
    if (!(strength.force > 0.0F)) return;
    Slopes& slopes =
        trial.pull(glm::dot(error, axis), length, strength.over(trial.plan.arm_length));
    trial.pose.add_slopes(slopes, pin.point.node, point, axis,
                          in_world ? Reach::WholeBody : Reach::Limb);
    if (both_move) trial.pose.add_slopes(slopes, pin.other.node, other, -axis, Reach::Limb);
  };
  const glm::vec3 across = any_perpendicular(pin.normal);
  const float aside = glm::length(reject(error, pin.normal));
  pull(pin.normal, std::abs(glm::dot(error, pin.normal)), pin.onto);
  pull(across, aside, pin.along);
  pull(glm::cross(pin.normal, across), aside, pin.along);
}

}  // namespace

void add_pins(const Trial& trial) {
  for (const Pin& pin : trial.goals.pins) add_pin(trial, pin);
}

}  // namespace understudy
