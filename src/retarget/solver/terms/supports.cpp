// Skin stays out of the floor, and rests on it or on a seat where the source's does.

#include "retarget/solver/terms/terms.h"

namespace understudy {

namespace {

void keep_above(const Trial& trial, int node, const glm::vec3& lowest, float floor,
                const weights::Strength& strength, Reach reach) {
  if (lowest.y - floor > trial.watched_gap()) return;
  trial.pose.add_slopes(trial.push(floor - lowest.y, strength), node, lowest, kUp, reach);
}

void add_lump(const Trial& trial, const SolverPlan::Skin& skin) {
  const Lump& lump = *skin.lump;
  const bool on_foot = skin.foot != SolverPlan::kNoFoot;
  const float floor = (on_foot ? trial.goals.feet[skin.foot].floor : trial.goals.floor) - skin.give;
  const Transform joint = trial.pose[lump.node];
  if (joint.translation.y - lump.reach - floor > trial.watched_gap()) return;
  keep_above(trial, lump.node, underside(trial.rig(), lump, joint), floor, skin.strength,
             lump.kind == Lump::Kind::Loose ? Reach::Limb : Reach::WholeBody);
}

void add_hand(const Trial& trial, Side side) {
  const RigData& rig = trial.rig();
  const ArmShape& arm = rig.shape.arm(side);
  const float height = arm.palm.in(trial.pose).y - arm.hand_reach - trial.goals.floor;
  if (height > trial.watched_gap()) return;
  const PosedHand hand(rig, side, trial.goals.fingers, trial.pose[arm.palm.node]);
  keep_above(trial, arm.palm.node, hand.outermost(-kUp), trial.goals.floor,
             weights::kArmUp.times(trial.plan.setup.settings.floor), Reach::WholeBody);
}

/// The skin of a sole gives, but the ball of a foot in the air stays as high as it stands.
void add_ball(const Trial& trial, const FootPair& pair, const FootGoal& goal) {
  const Settings& settings = trial.plan.setup.settings;
  const float weight = settings.plant.weight * settings.foot_ik[pair.chain->side];
  const Foot& foot = *pair.target;
  if (foot.toes == kNoNode || goal.held == 1.0F || weight == 0.0F) return;
  keep_above(trial, foot.ankle(), trial.pose[foot.toes].translation, goal.floor + foot.ball_height,
             weights::kLegUp.times(weight), Reach::WholeBody);
}

void add_rest(const Trial& trial, const Rest& rest) {
  const int node = joint_of(trial.rig(), rest.part);
  const Transform joint = trial.pose[node];
  const glm::vec3 lowest = rest.by_joint
                               ? joint.translation
                               : underside(trial.rig(), rest.part, trial.goals.fingers, joint);
  const auto [force, give] = rest.strength;
  Slopes& slopes = trial.equations.add_row((rest.height - lowest.y) / trial.unit(), give, -force,
                                           rest.is_borne ? force : 0.0F);
  trial.pose.add_slopes(slopes, node, lowest, kUp, Reach::WholeBody);
}

}  // namespace

void add_supports(const Trial& trial) {
  for (const Rest& rest : trial.goals.rests) add_rest(trial, rest);
  for (const SolverPlan::Skin& skin : trial.plan.skins) add_lump(trial, skin);
  for (std::size_t foot = 0; foot < trial.goals.feet.size(); ++foot)
    add_ball(trial, trial.plan.feet[foot], trial.goals.feet[foot]);
  if (trial.plan.setup.settings.floor == 0.0F) return;
  for (const ArmPair& arm : trial.plan.arms) add_hand(trial, arm.target.side);
}

}  // namespace understudy
