// An arm as the solver moves it, without touching the rest of the pose.
#if defined(UNDERSTUDY_KERNELS_TRIAL_ARM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_KERNELS_TRIAL_ARM_INL_H
#undef UNDERSTUDY_KERNELS_TRIAL_ARM_INL_H
#else
#define UNDERSTUDY_KERNELS_TRIAL_ARM_INL_H
#endif

#include "retarget/kernels/arm_equations-inl.h"
#include "retarget/kernels/limb-inl.h"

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
    axis = world.turn_of(rig, chain->base) * Vec(arm.side == Side::Left ? -kUp : kUp);
    bone = world.offset(node, arm.upper);
  }

  int node = kNoNode;
  Vec axis;
  Vec bone;
};

/// An arm with trial turns. The hand keeps its world rotation, so it moves as the wrist does.
class TrialArm {
 public:
  HWY_INLINE void pose(const LimbPose& limb, const Clavicle& clavicle, const Real* turns) {
    limb_ = &limb;
    const Quat upper = from_rotation_vector({turns[0], turns[1], turns[2]});
    upper_ = Axes(upper);
    lower_ = Axes(upper * angle_axis(turns[kElbow], limb.hinge));
    hinge_ = upper_.turn(limb.hinge);
    const Vec swung = angle_axis(turns[kClavicle], clavicle.axis) * clavicle.bone;
    swing_slope_ = cross(clavicle.axis, swung);
    shoulder_ = limb.root + swung - clavicle.bone;
    elbow_ = shoulder_ + upper_.turn(limb.middle - limb.root);
    wrist_ = elbow_ + lower_.turn(limb.end - limb.middle);
  }

  [[nodiscard]] HWY_INLINE const Vec& shoulder() const { return shoulder_; }
  [[nodiscard]] HWY_INLINE const Vec& elbow() const { return elbow_; }
  [[nodiscard]] HWY_INLINE const Vec& wrist() const { return wrist_; }
  [[nodiscard]] HWY_INLINE const Vec& hinge() const { return hinge_; }

  [[nodiscard]] HWY_INLINE Vec moved(const Vec& point, ArmSegment segment) const {
    if (segment == ArmSegment::Upper) return shoulder_ + upper_.turn(point - limb_->root);
    if (segment == ArmSegment::Lower) return elbow_ + lower_.turn(point - limb_->middle);
    return wrist_ + (point - limb_->end);
  }

  /// How fast the turns move a point that is now at `place` along `direction`.
  [[nodiscard]] HWY_INLINE Slope slope(const Vec& place, ArmSegment segment,
                                       const Vec& direction) const {
    const Vec& lever = segment == ArmSegment::Hand ? wrist_ : place;
    const Vec turning = cross(lever - shoulder_, direction);
    const Real bending =
        segment == ArmSegment::Upper ? 0.0F : dot(hinge_, cross(lever - elbow_, direction));
    return {turning.x, turning.y, turning.z, bending, dot(swing_slope_, direction)};
  }

 private:
  const LimbPose* limb_ = nullptr;
  Axes upper_;
  Axes lower_;
  Vec hinge_;
  Vec swing_slope_;
  Vec shoulder_;
  Vec elbow_;
  Vec wrist_;
};

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
