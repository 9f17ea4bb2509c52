#include "retarget/plan/limb_pairs.h"

#include <algorithm>

#include "base/slots.h"
#include "retarget/solver/weights.h"

namespace understudy {
namespace {

glm::vec3 from_ankle(const RigData& rig, const Foot& foot, const glm::vec3& position) {
  return BodyPoint::at(rig.reference, foot.ankle(), position).offset;
}

}  // namespace

SoleShape::SoleShape(const RigData& rig, const Foot& foot)
    : skin(rig.shape.lump_of(foot.ankle())), has_ankle(foot.has_ankle) {
  constexpr float kAnkleRadius = 0.55F;  // Of its height.
  if (!has_ankle) return;
  heel = from_ankle(rig, foot, foot.heel.in(rig.reference));
  ball = from_ankle(rig, foot, foot.ball.in(rig.reference));
  along = from_ankle(rig, foot, foot.ball.in(rig.reference) - foot.ball_height * kUp) - heel;
  unalign = glm::conjugate(rig.aligned[foot.ankle()].rotation);
  ball_height = foot.ball_height;
  const float standing = rig.reference[foot.ankle()].translation.y - rig.shape.floor;
  ankle_radius = std::min(kAnkleRadius * standing, standing);
  is_rigid = foot.has_heel && foot.toes == kNoNode && skin != nullptr && rig.shape.from_mesh;
  give = is_rigid ? 0.0F : weights::kSoleGive * rig.size;
}

float SoleShape::clearance(const glm::quat& rotation) const {
  constexpr float kInstep = 0.8F;  // Of the ankle's radius.
  if (!has_ankle) return 0.0F;
  const glm::vec3 up = glm::conjugate(rotation) * kUp;
  float deepest = -INFINITY;
  if (skin != nullptr) {
    for (const glm::vec3& corner : skin->corners)
      deepest = std::max(deepest, -glm::dot(up, corner) - give);
  }
  if (is_rigid) return deepest;
  // On its instep or its side, a foot is thicker under the ball than on its sole.
  const glm::vec3 own_up = glm::conjugate(unalign) * up;
  const float off_sole =
      std::max(smoothstep(0.0F, 0.6F, -own_up.y), smoothstep(0.6F, 0.95F, std::abs(own_up.x)));
  const float under_ball =
      glm::mix(ball_height, std::max(ball_height, kInstep * ankle_radius), off_sole);
  return std::max({deepest, -glm::dot(up, heel), under_ball - glm::dot(up, ball), ankle_radius});
}

std::vector<FootPair> pair_feet(const Setup& setup, const Pairing& pairing) {
  const auto& [source, target, settings] = setup;
  std::vector<FootPair> pairs;
  for (const Foot& ours : target.shape.feet) {
    const Chain& chain = target.mapping.chains[ours.chain];
    for (int foot = 0; foot < std::ssize(source.shape.feet); ++foot) {
      const Foot& theirs = source.shape.feet[foot];
      if (pairing.source_of(chain) != &source.mapping.chains[theirs.chain]) continue;
      if (settings.foot_ik[chain.side] == 0.0F) continue;
      pairs.push_back(
          {&ours,
           foot,
           &chain,
           {target, ours},
           {source, theirs},
           ours.has_heel && ours.bends ? find_leg(target.mapping, chain.side) : std::nullopt});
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

float hand_ratio(const Setup& setup, Side side, float scale) {
  const float ratio =
      setup.target.shape.arm(side).hand_reach / setup.source.shape.arm(side).hand_reach;
  return std::clamp(ratio, 0.5F * scale, 3.0F * scale);
}

}  // namespace understudy
