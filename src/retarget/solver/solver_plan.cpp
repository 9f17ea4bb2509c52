#include "retarget/solver/solver_plan.h"

#include "retarget/scene/posed_shape.h"

namespace understudy {

namespace {

using enum BodyPart;

/// What is light is pushed less hard, or it would snap out of the floor.
weights::Strength strength_of(const RigData& rig, const Lump& lump, const Link& carrier) {
  if (lump.kind == Lump::Kind::Loose)
    return weights::kLooseUp.over(std::max(lump.reach / rig.shape.bulk, 0.1F));
  if (lump.kind == Lump::Kind::Cloth) return weights::kClothUp;
  if (carrier.in_trunk) return weights::kTrunkUp;
  for (const Foot& foot : rig.shape.feet) {
    if (carrier.node == foot.toes) return weights::kToesUp;
    if (rig.tree.carries(foot.bones.front(), lump.node)) return weights::kLegUp;
  }
  return weights::kArmUp;
}

void add_skins(SolverPlan& plan, const Pairing& pairing) {
  const auto& [source, rig, settings] = plan.setup;
  const std::vector<bool> posed = solved_nodes(plan.setup, pairing);
  for (const Lump& lump : rig.shape.lumps) {
    const int link = plan.linkage.link_of(lump.node);
    if (link == kNoLink || !posed[lump.node]) continue;
    const Link& carrier = plan.linkage.links()[link];
    if (carrier.block == kNoBlock || (lump.kind == Lump::Kind::Loose && carrier.in_trunk)) continue;
    SolverPlan::Skin skin{.lump = &lump, .strength = strength_of(rig, lump, carrier)};
    float weight = settings.floor;
    for (int foot = 0; foot < std::ssize(plan.feet); ++foot) {
      const FootPair& pair = plan.feet[foot];
      if (!rig.tree.carries(pair.target->ankle(), lump.node)) continue;
      skin.foot = foot;
      skin.give =
          carrier.node == pair.target->toes ? weights::kToesGive * rig.size : pair.sole.give;
      weight = settings.plant.weight * settings.foot_ik[pair.chain->side];
    }
    skin.strength = skin.strength.times(weight);
    // What is in the floor at rest may stay so.
    const float at_rest = underside(rig, lump, rig.reference[lump.node]).y - rig.shape.floor;
    skin.give = std::max(skin.give, -at_rest);
    if (weight > 0.0F) plan.skins.push_back(skin);
  }
}

/// A ball may sink as far as it does in the reference pose, or by `give` of its radius.
void add_bumper(SolverPlan& plan, SolverPlan::Bumper bumper, float give,
                std::initializer_list<BodyPart> obstacles) {
  const RigData& rig = plan.setup.target;
  const int link = plan.linkage.link_of(bumper.centre.node);
  if (link == kNoLink || plan.linkage.links()[link].in_trunk) return;
  const glm::vec3 centre = bumper.centre.in(rig.reference);
  const float radius = bumper.hand == Side::Centre ? bumper.radius : 0.0F;
  for (const BodyPart name : obstacles) {
    const std::optional<PartShape>& shape = rig.shape.part(name);
    if (!shape) continue;
    const PosedPart part(*shape, rig.reference[shape->node]);
    const float at_rest = radius - shape->hull.distance(part.to_hull(centre));
    bumper.obstacles.emplace_back(name, std::max(at_rest, give * radius));
  }
  bumper.strength = bumper.strength.times(plan.setup.settings.avoid);
  plan.bumpers.push_back(std::move(bumper));
}

void add_arm_bumpers(SolverPlan& plan, Side side) {
  const ArmShape& arm = plan.setup.target.shape.arm(side);
  const BodyPart other_arm = on_side(opposite(side), LeftForearm);
  // A short arm is also deep in the body for more of its length.
  const float length = std::pow(plan.arm_length, 4.0F);
  for (const auto& [centre, radius, segment, in_hand] : arm.probes) {
    const float share = 1.0F / std::ranges::count(arm.probes, segment, &Probe::segment);
    if (segment == ArmSegment::Upper) {
      add_bumper(plan,
                 {centre, radius, Side::Centre, weights::kUpperArmOut.times(share).over(length)},
                 weights::kUpperArmGive, {Pelvis, Belly, Chest, Head, on_side(side, LeftThigh)});
    } else if (segment == ArmSegment::Lower) {
      add_bumper(
          plan, {centre, radius, Side::Centre, weights::kForearmOut.times(share).over(length)},
          weights::kForearmGive, {Pelvis, Belly, Chest, Head, LeftThigh, RightThigh, other_arm});
    }
  }
  add_bumper(plan, {arm.palm, arm.hand_reach, side, weights::kHandOut.over(plan.arm_length)}, 0.0F,
             {Pelvis, Belly, Chest, Head, LeftThigh, RightThigh, LeftShin, RightShin, other_arm});
}

/// At the knee, and low on the shin.
void add_leg_bumpers(SolverPlan& plan, const FootPair& pair) {
  const RigData& rig = plan.setup.target;
  const Side side = pair.chain->side;
  const std::optional<PartShape>& shin = rig.shape.part(on_side(side, LeftShin));
  if (!shin || !pair.leg) return;
  for (const float along : {0.0F, 0.7F}) {
    const glm::vec3 at = glm::mix(rig.aligned[pair.leg->lower].translation,
                                  rig.aligned[pair.leg->end].translation, along);
    add_bumper(plan,
               {BodyPoint::at(rig.aligned, shin->node, at), knee_radius(*shin), Side::Centre,
                weights::kLegOut},
               weights::kLegGive,
               {Head, on_side(opposite(side), LeftThigh), on_side(opposite(side), LeftShin)});
  }
}

}  // namespace

SolverPlan::SolverPlan(const Setup& of, const Pairing& pairing)
    : setup(of),
      linkage(of, pairing),
      arms(pair_arms(of, pairing)),
      feet(pair_feet(of, pairing)),
      has_relaxed_fingers(!pairing.relaxed.empty()),
      deepest_drop(((of.settings.plant.max_drop * of.target.size) +
                    (std::max(of.settings.hips.offset.y, 0.0F) / of.target.true_scale)) /
                   of.target.shape.bulk) {
  std::erase_if(
      feet, [&](const FootPair& pair) { return linkage.link_of(pair.target->ankle()) == kNoLink; });
  if (of.settings.fk) return;
  if (!arms.empty()) {
    constexpr float kUsualArm = 0.63F;  // Leg lengths.
    constexpr float kShortest = 0.5F;
    const Limb& arm = arms.front().target;
    const float length = glm::length(offset_between(of.target.aligned, arm.upper, arm.end));
    arm_length = std::clamp(length / (kUsualArm * of.target.shape.bulk), kShortest, 1.0F);
  }
  add_skins(*this, pairing);
  if (of.settings.avoid == 0.0F) return;
  for (const ArmPair& arm : arms) add_arm_bumpers(*this, arm.target.side);
  for (const FootPair& pair : feet) add_leg_bumpers(*this, pair);
}

bool SolverPlan::shares(BodyPart part) const {
  const int joint = joint_of(setup.target, part);
  return joint != kNoNode && linkage.link_of(joint) != kNoLink &&
         joint_of(setup.source, part) != kNoNode;
}

}  // namespace understudy
