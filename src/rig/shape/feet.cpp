// Finds the soles. The reference pose stands on its floor, so whatever is under the foot joints, a
// boot or a high heel, is the way down to the sole.
#include <algorithm>

#include "base/slots.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"
#include "rig/shape/body_shape.h"
#include "rig/shape/surface.h"

namespace understudy {
namespace {

void fit_sole(Foot& foot, const RigData& rig, Side side, const Surfaces& surfaces, float floor) {
  const Pose& pose = rig.reference;
  const glm::vec3 ankle = pose[foot.ankle()].translation;
  const glm::vec3 forward =
      unit_or(horizontal(rig.delta_of(pose, foot.ankle()) * kForward), kForward);
  const auto ahead = [&](const glm::vec3& position) { return glm::dot(position - ankle, forward); };
  const auto on_sole = [&](int node, float distance) {
    return BodyPoint::at(pose, node, horizontal(ankle) + distance * forward + floor * kUp);
  };

  const int toe = toe_of(rig.mapping, side);
  const float toe_ahead = toe == kNoNode ? 0.0F : ahead(pose[toe].translation);
  const bool toe_is_ahead = toe_ahead > 0.04F * rig.size;
  foot.toes = toe_is_ahead ? rig.mapping.node(on_side(side, Slot::LeftToes)) : kNoNode;
  float back = INFINITY;
  float front = -INFINITY;
  for (const SurfacePoint& point : surfaces.feet) {
    if (!rig.tree.carries(foot.ankle(), point.owner)) continue;
    if (point.position.y - floor > std::max(0.3F * (ankle.y - floor), 0.02F * rig.size)) continue;
    back = std::min(back, ahead(point.position));
    front = std::max(front, ahead(point.position));
  }
  if (!(front - back > 0.04F * rig.size)) {
    front = toe_is_ahead ? toe_ahead * (foot.toes == kNoNode ? 1.0F : 1.4F) : 0.2F * rig.size;
    back = -0.055F * rig.size;
    const auto on_foot = [&](const SurfacePoint& point) {
      return rig.tree.carries(foot.ankle(), point.owner);
    };
    // A peg leg ends in a point.
    if (foot.toes == kNoNode && surfaces.from_mesh && std::ranges::none_of(surfaces.feet, on_foot))
      front = back = 0.0F;
  }
  foot.has_heel = true;
  // A paw may lie wholly ahead of its hock.
  foot.heel = on_sole(foot.ankle(), rig.has_own_stance ? back : std::min(0.9F * back, 0.0F));
  if (foot.toes == kNoNode) {
    // A stiff foot tips over its very edges.
    const float edge = surfaces.feet.empty() ? 0.9F : 1.0F;
    foot.heel = on_sole(foot.ankle(), std::min(edge * back, 0.0F));
    foot.ball = foot.tip = on_sole(foot.ankle(), std::max(edge * front, 0.01F * rig.size));
    return;
  }
  foot.ball = {foot.toes};
  foot.ball_height = pose[foot.toes].translation.y - floor;
  foot.tip = on_sole(foot.toes, std::max(0.95F * front, 1.1F * toe_ahead));
}

/// A paw rests on its last joint, and its foremost point stands in for the heel.
void fit_paw(Foot& foot, const RigData& rig, const Surfaces& surfaces, float floor) {
  const glm::vec3 joint = rig.reference[foot.ankle()].translation;
  float front = 0.0F;

  for (const SurfacePoint& point : surfaces.feet) {
    if (!rig.tree.carries(foot.ankle(), point.owner)) continue;
    front = std::max(front, 0.8F * (point.position.z - joint.z));
  }
  foot.ball = {foot.ankle()};
  foot.ball_height = joint.y - floor;
  foot.heel = foot.tip = BodyPoint::at(rig.reference, foot.ankle(),
                                       horizontal(joint) + front * kForward + floor * kUp);
}

/// Whether one bone is so much shorter than the other that the knee must fold or snap to change the
/// leg's reach by a little.
bool is_stub(const RigData& rig, const Limb& leg) {
  constexpr float kShortestBone = 0.4F;  // Of the other.
  const auto [shorter, longer] =
      std::minmax({glm::length(offset_between(rig.reference, leg.upper, leg.lower)),
                   glm::length(offset_between(rig.reference, leg.lower, leg.end))});
  return shorter < kShortestBone * longer;
}

Foot fit_short_leg(const RigData& rig, int index, const Surfaces& surfaces, float floor) {
  const Chain& chain = rig.mapping.chains[index];
  const int end = end_of_short_limb(rig, chain).node;
  Foot foot{.chain = index, .bones = {chain.joints.front()}, .bends = false};
  if (end != chain.joints.front()) foot.bones.push_back(end);
  foot.has_ankle = end == rig.mapping.node(on_side(chain.side, Slot::LeftFoot));
  if (foot.has_ankle) {
    fit_sole(foot, rig, chain.side, surfaces, floor);
  } else {
    foot.heel = foot.ball = foot.tip = BodyPoint::at(
        rig.reference, end, horizontal(rig.reference[end].translation) + (floor * kUp));
  }
  return foot;
}

}  // namespace

void fit_feet(BodyShape& shape, const RigData& rig, const Surfaces& surfaces) {
  shape.floor = floor_under(rig, surfaces);
  for (int index = 0; index < std::ssize(rig.mapping.chains); ++index) {
    const Chain& chain = rig.mapping.chains[index];
    if (chain.role == ChainRole::Leg && is_short_limb(rig.mapping, chain)) {
      shape.feet.push_back(fit_short_leg(rig, index, surfaces, shape.floor));
      continue;
    }
    if (!is_leg(chain)) continue;
    Foot foot{.chain = index, .bones = chain.joints};
    const auto leg = find_leg(rig.mapping, chain.side);
    if (rig.mapping.plan == BodyPlan::Biped && leg && leg->upper == chain.joints.front()) {
      foot.bones = {leg->upper, leg->lower, leg->end};
      fit_sole(foot, rig, chain.side, surfaces, shape.floor);
      foot.bends = !is_stub(rig, *leg);
    } else {
      fit_paw(foot, rig, surfaces, shape.floor);
    }
    shape.feet.push_back(std::move(foot));
  }
}

}  // namespace understudy
