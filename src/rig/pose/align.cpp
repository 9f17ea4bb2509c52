
#include <algorithm>

#include "base/slots.h"
#include "math/math.h"
#include "rig/pose/pose.h"

namespace understudy {
namespace {

glm::vec3 outward(Side side) { return side == Side::Left ? kLeft : -kLeft; }

glm::vec3 aligned_direction(const Limb& limb) { return limb.is_leg ? -kUp : outward(limb.side); }

/// The rotation that takes one direction and roll reference to another.
glm::quat rotation_between(const glm::vec3& from, const glm::vec3& from_roll, const glm::vec3& to,
                           const glm::vec3& to_roll) {
  return frame_from(to, to_roll) * glm::conjugate(frame_from(from, from_roll));
}

/// How far a foot is turned from straight ahead, about the vertical.
float foot_yaw(const RigData& rig, const Limb& leg) {
  const int toe = toe_of(rig.mapping, leg.side);
  if (toe == kNoNode) return 0.0F;
  const glm::vec3 along = horizontal(offset_between(rig.reference, leg.end, toe));
  const float yaw = signed_angle(kForward, along, kUp);
  const bool shows_direction = glm::length(along) > 0.03F * rig.size && std::abs(yaw) < kPi / 3.0F;
  return shows_direction ? yaw : 0.0F;
}

/// The hinge as the reference pose alone shows it.
glm::vec3 hinge_at_rest(const RigData& rig, const Limb& limb) {
  const glm::vec3 upper = offset_between(rig.reference, limb.upper, limb.lower);
  const glm::vec3 lower = offset_between(rig.reference, limb.lower, limb.end);
  glm::vec3 assumed = aligned_hinge(limb);
  if (limb.is_leg) assumed = glm::angleAxis(foot_yaw(rig, limb), kUp) * assumed;
  assumed = arc(aligned_direction(limb), upper) * assumed;

  // A slight bend in an odd direction is a knock knee or a carrying angle, and not the hinge.
  const glm::vec3 measured = unit_or(glm::cross(upper, lower), assumed);
  const float bend = angle_between(upper, lower) / kDegree;
  const float plausible =
      1.0F - smoothstep(30.0F, 60.0F, angle_between(measured, assumed) / kDegree);
  const float strong = limb.is_leg ? 0.0F : smoothstep(25.0F, 35.0F, bend);
  const float trust = std::max(smoothstep(10.0F, 20.0F, bend) * plausible, strong);
  return unit_or(glm::mix(assumed, measured, trust), assumed);
}

/// The knuckle of the first of these fingers that the hand has.
int first_knuckle(const Mapping& mapping, Side side, std::initializer_list<int> fingers) {
  for (const int finger : fingers) {
    const int knuckle = mapping.node(finger_slot(side, finger, 0));
    if (knuckle != kNoNode) return knuckle;
  }
  return kNoNode;
}

/// Returns false if the hand has too few knuckles to show its palm.
bool align_palm(Pose& world, const RigData& rig, const Limb& arm) {
  const int near = first_knuckle(rig.mapping, arm.side, {1, 2, 3});
  const int far = first_knuckle(rig.mapping, arm.side, {4, 3, 2});
  if (near == kNoNode || far == kNoNode || near == far) return false;
  const glm::vec3 to_near = offset_between(world, arm.end, near);
  const glm::vec3 to_far = offset_between(world, arm.end, far);
  if (angle_between(to_near, to_far) < 3.0F * kDegree) return false;
  rig.tree.rotate(
      world, arm.end,
      rotation_between(to_near + to_far, to_near - to_far, outward(arm.side), kForward));
  return true;
}

void align_fingers(Pose& world, const RigData& rig, Side side) {
  const glm::vec3 thumb = 0.72F * outward(side) - 0.38F * kUp + 0.58F * kForward;
  for (const Chain& chain : rig.mapping.chains) {
    if (chain.role != ChainRole::Finger || chain.side != side) continue;
    const bool is_thumb = std::ranges::any_of(std::array{0, 1, 2}, [&](int joint) {
      return rig.mapping.node(finger_slot(side, 0, joint)) == chain.joints.front();
    });
    for (std::size_t i = 0; i < chain.joints.size(); ++i) {
      const int next = i + 1 < chain.joints.size() ? chain.joints[i + 1] : chain.tip;
      if (next == kNoNode) continue;
      const glm::vec3 bone = offset_between(world, chain.joints[i], next);
      if (glm::length(bone) < 1e-3F * rig.size) continue;
      const glm::vec3 wanted = is_thumb ? thumb : outward(side);
      // Some exporters put end joints along a local axis and not along the finger.
      if (next == chain.tip && angle_between(bone, wanted) > 70.0F * kDegree) continue;
      rig.tree.rotate(world, chain.joints[i], arc(bone, wanted));
    }
  }
}

void align_limb(Pose& world, const RigData& rig, const Limb& limb, std::span<const Pose> samples) {
  const glm::vec3 direction = aligned_direction(limb);
  const glm::vec3 upper = offset_between(world, limb.upper, limb.lower);
  const glm::vec3 at_rest = hinge_at_rest(rig, limb);
  const auto seen = bend_axis(limb, samples);
  const glm::vec3 hinge = seen ? world[limb.upper].rotation * *seen : at_rest;

  rig.tree.rotate(world, limb.upper,
                  rotation_between(upper, hinge, direction, aligned_hinge(limb)));
  rig.tree.rotate(world, limb.lower, arc(offset_between(world, limb.lower, limb.end), direction));

  if (limb.is_leg) {
    rig.tree.orient(world, limb.end,
                    glm::angleAxis(-foot_yaw(rig, limb), kUp) * rig.reference[limb.end].rotation);
    return;
  }
  // Without knuckles, a given stance is taken to hold the palm as its pose suggests, even where the
  // motion shows that the elbow bends askew.
  if (!align_palm(world, rig, limb) && rig.origin != PoseOrigin::Recovered) {
    const float askew = signed_angle(at_rest, hinge, unit_or(upper, direction));
    rig.tree.rotate(world, limb.end, glm::angleAxis(askew, direction));
  }
  align_fingers(world, rig, limb.side);
}

/// A rigger bends the knees a little to show IK its way. More than that, with the feet under the
/// hips, is how the creature stands.
bool is_built_bent(const RigData& rig, const Limb& leg) {
  constexpr float kCrouch = 40.0F * kDegree;
  constexpr float kMostSlant = 35.0F * kDegree;
  if (angle_between(offset_between(rig.reference, leg.end, leg.upper), kUp) > kMostSlant)
    return false;
  return is_digitigrade(rig, leg) || (rig.is_modelled && bend_of(leg, rig.reference) > kCrouch);
}

void align_short_limb(Pose& world, const RigData& rig, const Chain& limb) {
  const bool is_leg = limb.role == ChainRole::Leg;
  const BodyPoint end = end_of_short_limb(rig, limb);
  // The skin of a foot draws the end of a leg forward, though the leg is upright.
  if (is_leg && end.offset != glm::vec3(0.0F) && limb.tip == kNoNode) return;
  for (std::size_t at = 0; at < limb.joints.size(); ++at) {
    const int joint = limb.joints[at];
    const glm::vec3 next =
        joint == end.node
            ? end.in(world)
            : world[limb.joints[std::min(at + 1, limb.joints.size() - 1)]].translation;
    if (next == world[joint].translation) break;
    rig.tree.rotate(world, joint,
                    arc(next - world[joint].translation, is_leg ? -kUp : outward(limb.side)));
  }
  if (is_leg && end.offset == glm::vec3(0.0F))
    rig.tree.orient(world, end.node, rig.reference[end.node].rotation);
}

}  // namespace

glm::vec3 aligned_hinge(const Limb& limb) {
  return glm::cross(aligned_direction(limb), limb.is_leg ? -kForward : kForward);
}

bool is_digitigrade(const RigData& rig, const Limb& leg) {
  constexpr float kHockHeight = 0.27F;  // Over the toes, in lengths of thigh and shin.
  constexpr float kLeastBend = 25.0F * kDegree;
  const int toe = toe_of(rig.mapping, leg.side);
  return toe != kNoNode && bend_of(leg, rig.reference) > kLeastBend &&
         offset_between(rig.reference, toe, leg.end).y > kHockHeight * rig.size;
}

BodyPoint end_of_short_limb(const RigData& rig, const Chain& limb) {
  const Slot top = limb.role == ChainRole::Arm ? Slot::LeftUpperArm : Slot::LeftUpperLeg;
  if (const int end = rig.mapping.node(on_side(limb.side, next_slot(top, 2))); end != kNoNode)
    return {end};
  const int last = limb.joints.back();
  const glm::vec3& joint = rig.reference[last].translation;
  glm::vec3 end = (2.0F * rig.skin_centres[last]) - joint;
  if (limb.tip != kNoNode) {
    end = rig.reference[limb.tip].translation;
  } else if (end == joint) {
    end += offset_between(rig.reference, limb.joints.front(), last);
  }
  return BodyPoint::at(rig.reference, last, end);
}

void align(RigData& rig, std::span<const Pose> samples) {
  Pose world = rig.reference;
  for (const Limb& limb : find_limbs(rig.mapping)) {
    const bool stays = limb.is_leg && is_built_bent(rig, limb);
    if (!stays) align_limb(world, rig, limb, samples);
    rig.has_own_stance = rig.has_own_stance || stays;
  }
  for (const Chain& chain : rig.mapping.chains) {
    if (is_short_limb(rig.mapping, chain)) align_short_limb(world, rig, chain);
  }
  rig.aligned = std::move(world);
}

}  // namespace understudy
