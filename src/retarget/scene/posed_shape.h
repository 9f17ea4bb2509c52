// The parts and hands of a body in one pose, and how near things are to them.
#pragma once

#include "base/slots.h"
#include "retarget/motion.h"

namespace understudy {

/// How the fingers are held in one frame. Without tracks they are straight.
struct Fingers {
  const FingerTracks* tracks = nullptr;
  int frame = 0;
};

class PosedPart {
 public:
  PosedPart(const PartShape& part, const Transform& joint)
      : hull_(&part.hull),
        axes_(glm::mat3_cast(joint.rotation * part.unalign)),
        origin_(joint.translation),
        centre_(to_world(part.hull.centre())) {}

  [[nodiscard]] const Hull& hull() const { return *hull_; }
  [[nodiscard]] glm::vec3 to_hull(const glm::vec3& point) const {
    return (point - origin_) * axes_;
  }
  [[nodiscard]] glm::vec3 to_world(const glm::vec3& point) const { return origin_ + axes_ * point; }
  [[nodiscard]] glm::vec3 to_world_axes(const glm::vec3& way) const { return axes_ * way; }
  /// Going by a ball around the hull.
  [[nodiscard]] bool may_be_within(const glm::vec3& point, float distance) const {
    const float reach = hull_->radius() + distance;
    return glm::dot(point - centre_, point - centre_) < reach * reach;
  }

 private:
  const Hull* hull_;
  glm::mat3 axes_;
  glm::vec3 origin_;
  glm::vec3 centre_;
};

/// The balls that fill a hand.
class PosedHand {
 public:
  PosedHand(const RigData& rig, Side side, const Fingers& fingers, const Transform& wrist);

  /// The point of its skin that lies furthest along a unit direction.
  [[nodiscard]] glm::vec3 outermost(const glm::vec3& direction) const;
  /// Below zero where they overlap. `shift` moves this hand first.
  [[nodiscard]] float gap_to(const PosedHand& other, const glm::vec3& shift = {}) const;
  /// No more than `far`.
  [[nodiscard]] float gap_to(const PosedPart& part, float far) const;

 private:
  static constexpr int kMostBalls = 32;

  Transform wrist_;
  float rounding_;
  int count_ = 0;
  std::array<glm::vec4, kMostBalls> balls_;  ///< Centres along the wrist's axes, and radii.
};

/// The joint that carries a part, or kNoNode if the rig lacks it.
int joint_of(const RigData& rig, BodyPart part);

float knee_radius(const PartShape& shin);

/// The lowest point of the skin. It moves smoothly from corner to corner as the joint turns.
glm::vec3 underside(const RigData& rig, const Lump& lump, const Transform& joint);
/// The same for a part that the rig has. A shin counts by its knee.
glm::vec3 underside(const RigData& rig, BodyPart part, const Fingers& fingers,
                    const Transform& joint);

/// A source's height as the target should have it, before scaling: what dips a little into the
/// floor is on it, while what is far below is down a stair.
inline float above_floor(float height, float size) {
  constexpr float kDip = 0.1F;  // Leg lengths.
  return height < 0.0F ? height * smoothstep(kDip * size, 2.0F * kDip * size, -height) : height;
}

/// Likewise for a gap to the floor or the body. The source's shape is approximate, so a narrow gap
/// counts as none.
inline float firm_gap(float gap, float size) {
  constexpr float kNone = 0.02F;  // Leg lengths.
  constexpr float kReal = 0.12F;
  return gap * smoothstep(kNone * size, kReal * size, gap);
}

}  // namespace understudy
