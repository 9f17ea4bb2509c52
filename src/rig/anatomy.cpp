#include "rig/anatomy.h"

#include <algorithm>

#include "base/slots.h"
#include "math/math.h"

namespace understudy {
namespace {

std::optional<Limb> find_limb(const Mapping& mapping, Side side, Slot left_upper) {
  const Slot upper = on_side(side, left_upper);
  const Limb limb{.is_leg = left_upper == Slot::LeftUpperLeg,
                  .side = side,
                  .upper = mapping.node(upper),
                  .lower = mapping.node(next_slot(upper)),
                  .end = mapping.node(next_slot(upper, 2))};
  if (limb.upper == kNoNode || limb.lower == kNoNode || limb.end == kNoNode) return std::nullopt;
  return limb;
}

struct Twins {
  const Chain* left;
  const Chain* right;
};

std::optional<Twins> find_twins(const Mapping& mapping, ChainRole role) {
  const Twins twins{find_chain(mapping, role, Side::Left), find_chain(mapping, role, Side::Right)};
  if (twins.left == nullptr || twins.right == nullptr) return std::nullopt;
  return twins;
}

glm::vec3 midpoint(const Pose& world, int a, int b) {
  return (world[a].translation + world[b].translation) / 2.0F;
}

std::optional<glm::vec3> direction_of(const glm::vec3& v) {
  if (glm::dot(v, v) < 1e-20F) return std::nullopt;
  return glm::normalize(v);
}

/// The head, or else the top of the spine, or else the hips.
int top_of(const Mapping& mapping) {
  for (const ChainRole role : {ChainRole::Neck, ChainRole::Spine}) {
    if (const Chain* chain = find_chain(mapping, role)) return chain->joints.back();
  }
  return mapping.node(Slot::Hips);
}

}  // namespace

std::optional<Limb> find_arm(const Mapping& mapping, Side side) {
  return find_limb(mapping, side, Slot::LeftUpperArm);
}

std::optional<Limb> find_leg(const Mapping& mapping, Side side) {
  return find_limb(mapping, side, Slot::LeftUpperLeg);
}

std::vector<Limb> find_limbs(const Mapping& mapping) {
  std::vector<Limb> limbs;
  for (const Side side : kSides) {
    if (const auto arm = find_arm(mapping, side)) limbs.push_back(*arm);
    if (const auto leg = find_leg(mapping, side)) limbs.push_back(*leg);
  }
  return limbs;
}

const Chain* find_chain(const Mapping& mapping, ChainRole role, Side side) {
  for (const Chain& chain : mapping.chains) {
    if (chain.role == role && chain.side == side && !chain.joints.empty()) return &chain;
  }
  return nullptr;
}

int foot_of(const Mapping& mapping, const Chain& leg) {
  const int ankle = mapping.node(on_side(leg.side, Slot::LeftFoot));
  return std::ranges::count(leg.joints, ankle) > 0 ? ankle : leg.joints.back();
}

int toe_of(const Mapping& mapping, Side side) {
  const int toes = mapping.node(on_side(side, Slot::LeftToes));
  const Chain* leg = find_chain(mapping, ChainRole::Leg, side);
  return toes == kNoNode && leg != nullptr ? leg->tip : toes;
}

bool is_short_limb(const Mapping& mapping, const Chain& chain) {
  const bool is_arm = chain.role == ChainRole::Arm;
  if ((!is_arm && chain.role != ChainRole::Leg) || chain.side == Side::Centre) return false;
  const Slot top = is_arm ? Slot::LeftUpperArm : Slot::LeftUpperLeg;
  return chain.joints.front() == mapping.node(on_side(chain.side, top)) &&
         !find_limb(mapping, chain.side, top);
}

float bend_of(const Limb& limb, const Pose& world) {
  return angle_between(offset_between(world, limb.upper, limb.lower),
                       offset_between(world, limb.lower, limb.end));
}

glm::vec3 hip_centre(const Mapping& mapping, const Pose& world) {
  const auto legs = find_twins(mapping, ChainRole::Leg);
  return legs ? midpoint(world, legs->left->joints[0], legs->right->joints[0])
              : world[mapping.node(Slot::Hips)].translation;
}

std::optional<glm::vec3> feet_centre(const Mapping& mapping, const Pose& world) {
  const auto legs = find_twins(mapping, ChainRole::Leg);
  if (!legs) return std::nullopt;
  return midpoint(world, foot_of(mapping, *legs->left), foot_of(mapping, *legs->right));
}

float leg_length(const Mapping& mapping, const Pose& world) {
  const auto legs = find_twins(mapping, ChainRole::Leg);
  if (!legs) return 0.0F;
  float length = 0.0F;
  for (const Chain* leg : {legs->left, legs->right}) {
    const int foot = foot_of(mapping, *leg);
    for (std::size_t i = 0; leg->joints[i] != foot; ++i) {
      length += glm::length(offset_between(world, leg->joints[i], leg->joints[i + 1]));
    }
  }
  return length / 2.0F;
}

float torso_length(const Mapping& mapping, const Pose& world) {
  return glm::distance(hip_centre(mapping, world), world[top_of(mapping)].translation);
}

float body_size(const Mapping& mapping, const Pose& world) {
  constexpr float kLegsPerTorso = 1.3F;
  constexpr float kHumanLeg = 0.85F;
  if (const float legs = leg_length(mapping, world); legs > 1e-9F) return legs;
  const float torso = torso_length(mapping, world);
  return torso > 1e-9F ? kLegsPerTorso * torso : kHumanLeg;
}

std::optional<glm::vec3> body_up(const Mapping& mapping, const Pose& world) {
  const auto feet = feet_centre(mapping, world);
  if (mapping.plan == BodyPlan::Biped) {
    return direction_of(world[top_of(mapping)].translation -
                        feet.value_or(hip_centre(mapping, world)));
  }
  glm::vec3 sum(0.0F);
  for (const Chain& chain : mapping.chains) {
    if (chain.role != ChainRole::Leg && chain.role != ChainRole::Foreleg) continue;
    sum += offset_between(world, chain.joints.back(), chain.joints.front());
  }
  return direction_of(sum);
}

std::optional<glm::vec3> body_left(const Mapping& mapping, const Pose& world) {
  for (const ChainRole role : {ChainRole::Leg, ChainRole::Arm, ChainRole::Foreleg}) {
    const auto twins = find_twins(mapping, role);
    if (!twins) continue;
    const glm::vec3 across = offset_between(world, twins->right->joints[0], twins->left->joints[0]);
    if (const auto left = direction_of(across)) return left;
  }
  return std::nullopt;
}

float asymmetry(const Mapping& mapping, const Pose& world) {
  const auto left = body_left(mapping, world);
  if (!left) return 0.0F;
  float worst = 0.0F;
  for (const ChainRole role : {ChainRole::Leg, ChainRole::Arm, ChainRole::Foreleg}) {
    const auto twins = find_twins(mapping, role);
    if (!twins) continue;
    const std::vector<int>& ours = twins->left->joints;
    const std::vector<int>& theirs = twins->right->joints;
    for (std::size_t i = 1; i < std::min({ours.size(), theirs.size(), std::size_t{3}}); ++i) {
      const glm::vec3 mirrored = glm::reflect(offset_between(world, ours[i - 1], ours[i]), *left);
      worst =
          std::max(worst, angle_between(mirrored, offset_between(world, theirs[i - 1], theirs[i])));
    }
  }
  return worst;
}

bool stands(const Mapping& mapping, const Pose& world) {
  const auto feet = feet_centre(mapping, world);
  if (!feet || is_short_limb(mapping, *find_chain(mapping, ChainRole::Leg, Side::Left)))
    return true;
  const glm::vec3 hips = hip_centre(mapping, world);
  const glm::vec3 legs = hips - *feet;
  const float fold = angle_between(legs, world[top_of(mapping)].translation - hips);
  if (mapping.plan == BodyPlan::Quadruped) return fold > 35.0F * kDegree && fold < 130.0F * kDegree;
  return fold < 30.0F * kDegree && glm::length(legs) > 0.88F * leg_length(mapping, world);
}

}  // namespace understudy
