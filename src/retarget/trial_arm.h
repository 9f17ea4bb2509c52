// An arm as the solver moves it, without touching the rest of the pose.
#pragma once
#include "retarget/two_bone_ik.h"

namespace understudy {

/// How a clavicle swings forward.
struct Clavicle {
  int node = kNoNode;
  glm::vec3 axis{0.0F, 1.0F, 0.0F};
  glm::vec3 bone{0.0F};
};

inline Clavicle clavicle_of(const RigData& rig, const Limb& arm, const Pose& world) {
  const Chain* chain = find_chain(rig.mapping, ChainRole::Clavicle, arm.side);
  if (chain == nullptr || chain->base == kNoNode) return {};
  const int node = chain->joints.front();
  return {node, rig.turn_of(world, chain->base) * (arm.side == Side::Left ? -kUp : kUp),
          offset_between(world, node, arm.upper)};
}

/// How fast one arm's unknowns move a point along some direction.
struct Slope {
  glm::vec4 arm{0.0F};
  float clavicle = 0.0F;
};

/// An arm with trial turns. The hand keeps its world rotation, so it moves as the wrist does.
class TrialArm {
 public:
  TrialArm() = default;
  TrialArm(const LimbPose& limb, const glm::vec4& turns, const Clavicle& clavicle, float swing)
      : limb_(limb), upper_(glm::mat3_cast(from_rotation_vector(turns))) {
    lower_ = upper_ * glm::mat3_cast(glm::angleAxis(turns.w, limb.hinge));
    const glm::vec3 swung = glm::angleAxis(swing, clavicle.axis) * clavicle.bone;
    swing_slope_ = glm::cross(clavicle.axis, swung);
    shoulder_ = limb.root + swung - clavicle.bone;
    elbow_ = shoulder_ + upper_ * (limb.middle - limb.root);
    wrist_ = elbow_ + lower_ * (limb.end - limb.middle);
  }

  [[nodiscard]] glm::vec3 moved(const glm::vec3& point, ArmSegment segment) const {
    if (segment == ArmSegment::Upper) return shoulder_ + upper_ * (point - limb_.root);
    if (segment == ArmSegment::Lower) return elbow_ + lower_ * (point - limb_.middle);
    return wrist_ + point - limb_.end;
  }

  /// How fast the turns move a point that is now at `place` along `direction`.
  [[nodiscard]] Slope slope(const glm::vec3& place, ArmSegment segment,
                            const glm::vec3& direction) const {
    const glm::vec3& lever = segment == ArmSegment::Hand ? wrist_ : place;
    const float elbow = glm::dot(upper_ * limb_.hinge, glm::cross(lever - elbow_, direction));
    return {{glm::cross(lever - shoulder_, direction), segment == ArmSegment::Upper ? 0.0F : elbow},
            glm::dot(swing_slope_, direction)};
  }

 private:
  LimbPose limb_;
  glm::mat3 upper_{1.0F};
  glm::mat3 lower_{1.0F};
  glm::vec3 swing_slope_{0.0F};
  glm::vec3 shoulder_{0.0F};
  glm::vec3 elbow_{0.0F};
  glm::vec3 wrist_{0.0F};
};

}  // namespace understudy
