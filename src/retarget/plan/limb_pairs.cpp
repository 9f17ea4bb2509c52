#include "retarget/plan/limb_pairs.h"

#include <algorithm>

#include "base/slots.h"

namespace understudy {
namespace {

glm::vec3 from_ankle(const RigData& rig, const Foot& foot, const glm::vec3& position) {
  return BodyPoint::at(rig.reference, foot.ankle(), position).offset;
}

}  // namespace

FootPoints::FootPoints(const RigData& rig, const Foot& foot)
    : heel(from_ankle(rig, foot, foot.heel.in(rig.reference))),
      ball(from_ankle(rig, foot, foot.ball.in(rig.reference))),
      along(from_ankle(rig, foot, foot.ball.in(rig.reference) - foot.ball_height * kUp) - heel),
      unalign(glm::conjugate(rig.aligned[foot.ankle()].rotation)),
      ball_height(foot.ball_height) {
  const float standing = rig.reference[foot.ankle()].translation.y - rig.shape.floor;
  ankle_radius = std::min(0.55F * standing, standing);
  for (const BodyPoint& point : foot.rim) rim.push_back(point.offset);
}

std::vector<FootPair> pair_feet(const Setup& setup, const Pairing& pairing) {
  const auto& [source, target, settings] = setup;
  std::vector<FootPair> pairs;
  for (const Foot& ours : target.shape.feet) {
    const Chain& chain = target.mapping.chains[ours.chain];
    if (std::ranges::count(target.shape.short_legs, ours.chain, &ShortLeg::chain) > 0) continue;
    for (int foot = 0; foot < std::ssize(source.shape.feet); ++foot) {
      const Foot& theirs = source.shape.feet[foot];
      if (pairing.source_of(chain) != &source.mapping.chains[theirs.chain]) continue;
      if (settings.foot_ik[chain.side] == 0.0F) continue;
      pairs.push_back({&ours,
                       foot,
                       &chain,
                       {target, ours},
                       {source, theirs},
                       ours.has_heel ? find_leg(target.mapping, chain.side) : std::nullopt});
    }
  }
  return pairs;
}

std::vector<ShortLegPair> pair_short_legs(const Setup& setup, const Pairing& pairing) {
  const auto& [source, target, settings] = setup;
  std::vector<ShortLegPair> pairs;
  for (const ShortLeg& ours : target.shape.short_legs) {
    const Chain& chain = target.mapping.chains[ours.chain];
    for (const Foot& theirs : source.shape.feet) {
      if (pairing.source_of(chain) != &source.mapping.chains[theirs.chain]) continue;
      pairs.push_back({&ours, &theirs, settings.foot_ik[chain.side] * settings.plant.weight});
    }
  }
  return pairs;
}

std::vector<ArmPair> pair_arms(const Setup& setup, const Pairing& pairing) {
  std::vector<ArmPair> pairs;
  for (const Side side : kSides) {
    const auto ours = find_arm(setup.target.mapping, side);
    const auto theirs = find_arm(setup.source.mapping, side);
    const bool shaped = !setup.target.shape.arm(side).probes.empty() &&
                        !setup.source.shape.arm(side).probes.empty();
    if (!ours || !theirs || !shaped) continue;
    const Drive& drive = pairing.drives[ours->upper];
    if (drive.main_source() == theirs->upper && drive.weight > 0) pairs.push_back({*ours, *theirs});
  }
  return pairs;
}

float touch_weight(const Settings& settings, Side side) {
  const bool pinned = settings.hand_space != HandSpace::Body;
  return settings.touch * (1.0F - (pinned ? settings.hand_ik[side] : 0.0F));
}

float hand_ratio(const Setup& setup, Side side, const Motion& motion) {
  const float ratio =
      setup.target.shape.arm(side).hand_reach / setup.source.shape.arm(side).hand_reach;
  return std::clamp(ratio, 0.5F * motion.scale, 3.0F * motion.scale);
}

}  // namespace understudy
