#include "retarget/plan/twist.h"

#include <algorithm>

#include "base/slots.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

void add_segment(Twist& twist, const Setup& setup, const Limb& limb, bool is_upper) {
  const RigData& rig = setup.target;
  const int before = is_upper ? rig.tree.parent(limb.upper) : limb.upper;
  TwistSegment segment{.joint = is_upper ? limb.upper : limb.lower,
                       .after = is_upper ? limb.lower : limb.end};
  const glm::vec3 bone = offset_between(rig.reference, segment.joint, segment.after);
  if (before == kNoNode || glm::length(bone) < 1e-4F * rig.size) return;
  segment.axis = glm::normalize(offset_between(rig.aligned, segment.joint, segment.after));

  const Slot slot = next_slot(
      on_side(limb.side, limb.is_leg ? Slot::LeftUpperLeg : Slot::LeftUpperArm), is_upper ? 0 : 1);
  for (const int node : rig.tree.branch(segment.joint)) {
    const auto joint = std::ranges::find(rig.mapping.twists, node, &TwistJoint::node);
    if (joint == rig.mapping.twists.end() || joint->segment != slot) continue;
    const glm::vec3 centre = rig.skin_centres[node] - rig.reference[segment.joint].translation;
    const float fraction = glm::dot(centre, bone) / glm::dot(bone, bone);
    segment.rolled.push_back({node, std::clamp(fraction, 0.0F, 1.0F)});
  }
  // With no twist joints of its own, a forearm takes half of a roll that the source leaves to its.
  const bool rolls_itself =
      segment.rolled.empty() && !is_upper && !limb.is_leg &&
      std::ranges::count(setup.source.mapping.twists, slot, &TwistJoint::segment) > 0;
  if (segment.rolled.empty() && !rolls_itself) return;

  const auto add_gauge = [&](int from, int to) {
    const glm::quat undo = glm::conjugate(rig.aligned[from].rotation);
    twist.gauges.push_back({from, to, undo * rig.aligned[to].rotation,
                            undo * glm::quat(0.0F, segment.axis) * rig.aligned[to].rotation});
    return static_cast<int>(twist.gauges.size()) - 1;
  };
  segment.own_gauge = add_gauge(before, segment.joint);
  if (!is_upper) {
    segment.next_gauge = add_gauge(segment.joint, segment.after);
    segment.rolled.insert(segment.rolled.begin(), {segment.joint, rolls_itself ? 0.5F : 0.0F});
  }
  twist.segments.push_back(std::move(segment));
}

}  // namespace

float RollFollower::follow_wild(float angle, float half_swing_cosine, float seconds) const {
  // No limb winds up further than this. Past it, it has gone round in a circle, and unwinds.
  constexpr float kMostRoll = 1.25F * kPi;
  constexpr float kUnwinding = 1.5F * kPi;  // A second.
  if (!std::isfinite(seconds)) return angle;
  // Roll loses its meaning towards a half turn of swing, where the least move spins it.
  const float swing = 2.0F * std::acos(std::min(half_swing_cosine, 1.0F));
  const float trust = 1.0F - smoothstep(120.0F * kDegree, 165.0F * kDegree, swing);
  const float moved = value_ + (trust * (unwrap_angle(angle, reading_) - reading_));
  const float was_off = std::abs(unwrap_angle(reading_, value_) - value_);
  float goal = unwrap_angle(angle, moved);
  if (std::abs(goal) > kMostRoll || was_off > 0.01F * kDegree) goal = angle;
  return goal + std::copysign(std::max(std::abs(moved - goal) - (kUnwinding * seconds), 0.0F),
                              moved - goal);
}

Twist::Twist(const Setup& setup) {
  if (setup.settings.twist == 0.0F) return;
  for (const Limb& limb : find_limbs(setup.target.mapping)) {
    add_segment(*this, setup, limb, true);
    add_segment(*this, setup, limb, false);
  }
}

bool source_animates(const Setup& setup, const Pairing& pairing, const TwistSegment& segment,
                     const Frames& source) {
  const RigData& rig = setup.source;
  return std::ranges::any_of(segment.rolled, [&](const TwistSegment::Joint& joint) {
    const int namesake = pairing.drives[joint.node].main_source();
    if (joint.node == segment.joint || namesake == kNoNode) return false;
    const int parent = rig.tree.parent(namesake);
    if (parent == kNoNode) return false;
    for (const FrameView world : source) {
      if (differ(rig.delta_of(world, namesake), rig.delta_of(world, parent), kDegree)) return true;
    }
    return pairing.same_skeleton;
  });
}

}  // namespace understudy
