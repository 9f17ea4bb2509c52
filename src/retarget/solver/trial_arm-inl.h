// An arm as the solver moves it, without touching the rest of the pose.
#if defined(UNDERSTUDY_TRIAL_ARM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_TRIAL_ARM_INL_H
#undef UNDERSTUDY_TRIAL_ARM_INL_H
#else
#define UNDERSTUDY_TRIAL_ARM_INL_H
#endif

#include "retarget/kernels/limb-inl.h"
#include "retarget/solver/arm_equations-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// How a clavicle swings forward.
struct Clavicle {
  Clavicle() = default;
  Clavicle(const RigData& rig, const Limb& arm, const Poses& world)
      : axis(kUp), bone(glm::vec3(0.0F)) {
    const Chain* chain = find_chain(rig.mapping, ChainRole::Clavicle, arm.side);
    if (chain == nullptr || chain->base == kNoNode) return;
    node = chain->joints.front();
    axis = world.delta_of(rig, chain->base) * Vec(arm.side == Side::Left ? -kUp : kUp);
    bone = world.offset(node, arm.upper);
  }

  int node = kNoNode;
  Vec axis;
  Vec bone;
};

/// An arm with trial rotations. The hand keeps its world rotation, so it moves as the wrist does.
class TrialArm {
 public:
  HWY_INLINE void pose(const LimbPose& limb, const Clavicle& clavicle, const Real* angles) {
    limb_ = &limb;
    const Quat upper = from_rotation_vector({angles[0], angles[1], angles[2]});
    upper_ = Axes(upper);
    lower_ = Axes(upper * angle_axis(angles[kElbow], limb.hinge));
    hinge_ = upper_.rotate(limb.hinge);
    const Vec swung = angle_axis(angles[kClavicle], clavicle.axis) * clavicle.bone;
    swing_derivative_ = cross(clavicle.axis, swung);
    shoulder_ = limb.root + swung - clavicle.bone;
    elbow_ = shoulder_ + upper_.rotate(limb.middle - limb.root);
    wrist_ = elbow_ + lower_.rotate(limb.end - limb.middle);
  }

  [[nodiscard]] HWY_INLINE const Vec& shoulder() const { return shoulder_; }
  [[nodiscard]] HWY_INLINE const Vec& elbow() const { return elbow_; }
  [[nodiscard]] HWY_INLINE const Vec& wrist() const { return wrist_; }
  [[nodiscard]] HWY_INLINE const Vec& hinge() const { return hinge_; }

  [[nodiscard]] HWY_INLINE Vec moved(const Vec& point, ArmSegment segment) const {
    if (segment == ArmSegment::Upper) return shoulder_ + upper_.rotate(point - limb_->root);
    if (segment == ArmSegment::Lower) return elbow_ + lower_.rotate(point - limb_->middle);
    return wrist_ + (point - limb_->end);
  }

  /// How fast the rotations move a point that is now at `position` along `direction`.
  [[nodiscard]] HWY_INLINE Jacobian jacobian(const Vec& position, ArmSegment segment,
                                             const Vec& direction) const {
    const Vec& lever = segment == ArmSegment::Hand ? wrist_ : position;
    const Vec turning = cross(lever - shoulder_, direction);
    const Real bending =
        segment == ArmSegment::Upper ? 0.0F : dot(hinge_, cross(lever - elbow_, direction));
    return {turning.x, turning.y, turning.z, bending, dot(swing_derivative_, direction)};
  }

 private:
  const LimbPose* limb_ = nullptr;
  Axes upper_;
  Axes lower_;
  Vec hinge_;
  Vec swing_derivative_;
  Vec shoulder_;
  Vec elbow_;
  Vec wrist_;
};

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
