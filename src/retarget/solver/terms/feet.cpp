// Planted feet hold still, and free ones follow their paths.

#include "retarget/solver/terms/terms.h"

namespace understudy {

namespace {

weights::Strength strength_of(const Trial& trial, Side side, float held) {
  const weights::Strength planted = weights::kPlantedFoot.times(trial.firmness);
  const float firm = held * held;
  return weights::Strength{trial.plan.setup.settings.foot_ik[side] *
                               (weights::kFreeFoot.force + (firm * firm * planted.force)),
                           planted.give + (weights::kFreeFoot.give * (1.0F - firm) * (1.0F - firm))}
      .over(trial.rig().size / trial.unit());
}

void add_foot(const Trial& trial, const FootPair& pair, const FootGoal& goal) {
  const int node = goal.pivot.node;
  glm::vec3 point = goal.pivot.in(trial.pose);
  // A leg without an ankle rocks on the edge of its end.
  if (!pair.target->has_ankle && pair.sole.skin != nullptr)
    point.y = underside(trial.rig(), *pair.sole.skin, trial.pose[node]).y;
  const glm::vec3 error = goal.position + (goal.carried * trial.pose.shift()) - point;
  // A foot that bears no weight, as in lying, may be lifted by a thick calf.
  constexpr float kLowHip = 0.15F;  // Over the foot, in leg lengths.
  const float hip =
      trial.pose[pair.target->bones.front()].translation.y - trial.pose.shift().y - goal.position.y;
  const float bears = smoothstep(kLowHip, 2.0F * kLowHip, hip / trial.rig().size);
  for (const glm::vec3& axis : {kLeft, kUp, kForward}) {
    weights::Strength strength = strength_of(trial, pair.chain->side, goal.held);
    if (axis == kUp)
      strength.force =
          glm::mix(std::min(strength.force, weights::kLyingFoot), strength.force, bears * bears);
    Slopes& slopes = trial.pull(glm::dot(error, axis), glm::length(error), strength);
    trial.pose.add_slopes(slopes, node, point, axis, Reach::WholeBody);
    slopes.add(kShiftBlock, {-goal.carried * axis, 0.0F});
  }

  const Linkage& linkage = trial.plan.linkage;
  const int block = linkage.links()[linkage.link_of(node)].block;
  if (goal.held == 0.0F || !pair.target->has_ankle || block == kNoBlock) return;
  const glm::vec3 stiffness((weights::kHeldFoot * bears * goal.held * goal.held) +
                            (weights::kFlatFoot * trial.firmness * goal.flat * goal.flat));
  trial.equations.add_spring(block, {stiffness, 0.0F},
                             trial.pose.to_step(block, -trial.corrections[block]));
}

}  // namespace

void add_feet(const Trial& trial) {
  for (std::size_t foot = 0; foot < trial.goals.feet.size(); ++foot)
    add_foot(trial, trial.plan.feet[foot], trial.goals.feet[foot]);
}

}  // namespace understudy
