// How strongly one pose of the source speaks for a touch, from 0 to 1. Offline and live both go by
// it.
#pragma once

#include "retarget/scene/posed_shape.h"
#include "rig/anatomy.h"

namespace understudy {

/// The parts that can rest on the floor.
inline constexpr std::array kRestingParts{
    BodyPart::Pelvis,       BodyPart::Chest,     BodyPart::Head,
    BodyPart::LeftShin,     BodyPart::RightShin, BodyPart::LeftForearm,
    BodyPart::RightForearm, BodyPart::LeftHand,  BodyPart::RightHand};

/// The parts that a hand can rest on.
inline constexpr int kTouchedParts = 8;
std::array<BodyPart, kTouchedParts> touched_parts(Side hand);

/// One pose of the source.
class SourcePose {
 public:
  SourcePose(const RigData& rig, FrameView world, const Fingers& fingers = {})
      : rig_(rig), world_(world), fingers_(fingers) {}

  [[nodiscard]] const FrameView& world() const { return world_; }
  [[nodiscard]] PosedHand hand(Side side) const;
  [[nodiscard]] glm::vec3 palm(Side side) const { return rig_.shape.arm(side).palm.in(world_); }
  /// The rig has the part.
  [[nodiscard]] PosedPart part(BodyPart name) const;

  /// Above the floor; only a lower bound where that is far.
  [[nodiscard]] float height_of(BodyPart name) const;
  [[nodiscard]] float on_floor(BodyPart name) const;

  /// Low for a hand that merely hangs beside the thigh.
  [[nodiscard]] float is_placed(const Limb& arm) const;
  [[nodiscard]] bool is_near(const glm::vec3& palm, Side side, BodyPart name) const;
  /// Only a lower bound where it is wide.
  [[nodiscard]] float gap_to(Side side, const PosedPart& part) const;
  /// `speed` is the palm's over the part; a hand that swings past is no touch.
  [[nodiscard]] float on_body(Side side, const PosedPart& part, float speed) const;

  /// The same for the two hands, which the rig has.
  [[nodiscard]] float gap_between_hands() const;
  [[nodiscard]] float hands_meet() const;

 private:
  const RigData& rig_;
  FrameView world_;
  Fingers fingers_;
};

}  // namespace understudy
