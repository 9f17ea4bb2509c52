#include "retarget/scene/touch_evidence.h"

namespace understudy {

namespace {

/// Evidence is full up to `sure`, and gone from `none` on.
struct Falloff {
  float sure;
  float none;

  [[nodiscard]] float at(float value) const { return 1.0F - smoothstep(sure, none, value); }
};

// In leg lengths and seconds.
constexpr Falloff kAboveFloor{0.06F, 0.2F};
constexpr Falloff kBelowFloor{0.15F, 0.3F};
constexpr Falloff kOffSkin{0.03F, 0.13F};
constexpr Falloff kOverSkin{0.2F, 0.6F};
constexpr Falloff kBetweenHands{0.045F, 0.18F};
/// Folded arms bring the hands near each other without a touch.
constexpr Falloff kCrossed{0.08F, 0.15F};
/// The sine of a hanging forearm's slope, and the bend of its elbow in radians.
constexpr Falloff kHanging{0.75F, 0.9F};
constexpr Falloff kStraightElbow{0.6F, 1.0F};

}  // namespace

std::array<BodyPart, kTouchedParts> touched_parts(Side hand) {
  using enum BodyPart;
  return {Pelvis,
          Belly,
          Chest,
          Head,
          LeftThigh,
          RightThigh,
          on_side(opposite(hand), LeftUpperArm),
          on_side(opposite(hand), LeftForearm)};
}

PosedHand SourcePose::hand(Side side) const {
  return {rig_, side, fingers_, world_[rig_.shape.arm(side).palm.node]};
}

[[gnu::flatten]] PosedPart SourcePose::part(BodyPart name) const {
  const PartShape& shape = rig_.shape.part(name).value();
  return {shape, world_[shape.node]};
}

float SourcePose::height_of(BodyPart name) const {
  constexpr float kLargestPart = 0.4F;  // Leg lengths, from its joint.
  const Transform joint = world_[joint_of(rig_, name)];
  const float bound = joint.translation.y - rig_.shape.floor - (kLargestPart * rig_.size);
  if (bound > kAboveFloor.none * rig_.size) return bound;
  return underside(rig_, name, fingers_, joint).y - rig_.shape.floor;
}

float SourcePose::on_floor(BodyPart name) const {
  const float height = height_of(name) / rig_.size;
  return kAboveFloor.at(height) * kBelowFloor.at(-height);
}

float SourcePose::is_placed(const Limb& arm) const {
  const glm::vec3 forearm = unit_or(offset_between(world_, arm.lower, arm.end), kUp);
  const float steep = 1.0F - kHanging.at(-forearm.y);
  if (steep == 0.0F) return 1.0F;
  const float bend = angle_between(offset_between(world_, arm.upper, arm.lower), forearm);
  return 1.0F - (steep * kStraightElbow.at(bend));
}

[[gnu::flatten]] bool SourcePose::is_near(const glm::vec3& palm, Side side, BodyPart name) const {
  const PartShape& shape = rig_.shape.part(name).value();
  const Transform joint = world_[shape.node];
  const glm::vec3 local =
      glm::conjugate(joint.rotation * shape.unalign) * (palm - joint.translation);
  return shape.hull.box_distance(local) <
         rig_.shape.arm(side).hand_reach + (kOffSkin.none * rig_.size);
}

float SourcePose::gap_to(Side side, const PosedPart& part) const {
  return hand(side).gap_to(part, kOffSkin.none * rig_.size);
}

float SourcePose::on_body(Side side, const PosedPart& part, float speed) const {
  const float rests = kOverSkin.at(speed / rig_.size);
  return rests > 0.0F ? rests * kOffSkin.at(gap_to(side, part) / rig_.size) : 0.0F;
}

float SourcePose::gap_between_hands() const {
  const auto& [left, right] = rig_.shape.arms;
  const float bound =
      glm::distance(palm(Side::Left), palm(Side::Right)) - left.hand_reach - right.hand_reach;
  return bound > kBetweenHands.none * rig_.size ? bound
                                                : hand(Side::Left).gap_to(hand(Side::Right));
}

float SourcePose::hands_meet() const {
  const float near = kBetweenHands.at(gap_between_hands() / rig_.size);
  if (near == 0.0F) return near;
  const glm::vec3 leftward = unit_or(offset_between(world_, rig_.mapping.node(Slot::RightUpperArm),
                                                    rig_.mapping.node(Slot::LeftUpperArm)),
                                     kLeft);
  return near * kCrossed.at(glm::dot(palm(Side::Right) - palm(Side::Left), leftward) / rig_.size);
}

}  // namespace understudy
