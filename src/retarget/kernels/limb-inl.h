// Two-bone IK, for the frames in the lanes.
#if defined(UNDERSTUDY_LIMB_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_LIMB_INL_H
#undef UNDERSTUDY_LIMB_INL_H
#else
#define UNDERSTUDY_LIMB_INL_H
#endif

#include "retarget/kernels/poses-inl.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// A share of the limb's length. Beyond it, a little more reach straightens the limb by a lot.
inline constexpr float kEasyReach = 0.98F;

/// A limb in world space.
struct LimbPose {
  LimbPose() = default;
  HWY_INLINE LimbPose(const RigData& rig, const Limb& limb, const Poses& world)
      : root(world.position_of(limb.upper)),
        middle(world.position_of(limb.lower)),
        end(world.position_of(limb.end)),
        hinge(world.delta_of(rig, limb.upper) * Vec(aligned_hinge(limb))) {}

  [[nodiscard]] HWY_INLINE Real span() const {
    return length(middle - root) + length(end - middle);
  }

  /// How far the limb reaches for a goal at `distance`: exactly so far up to nearly its length, or
  /// as far as it reaches now, and beyond that ever less, so that it never snaps straight.
  [[nodiscard]] HWY_INLINE Real soft_reach(Real distance) const {
    const Real easy = max(kEasyReach * span(), length(end - root));
    const Mask beyond = distance > easy;
    if (!any(beyond)) return distance;
    const Real slack = max(span() - easy, 1e-6F * distance);
    const Real left = exp(clamp((easy - distance) / slack, -80.0F, 0.0F));
    return select(beyond, easy + (slack * (1.0F - left)), distance);
  }

  [[nodiscard]] HWY_INLINE Vec softened(const Vec& goal) const {
    const Real distance = length(goal - root);
    const Real reach = soft_reach(distance);
    return select(reach < distance, mix(root, goal, reach / distance), goal);
  }

  /// The normal of the limb's own plane once it is clearly bent, and the hinge until then.
  [[nodiscard]] HWY_INLINE Vec bend_axis() const {
    const Vec normal = unit_or(cross(middle - root, end - middle), hinge);
    const Real trust =
        smoothstep(10.0F * kDegree, 25.0F * kDegree, angle_between(middle - root, end - middle));
    return unit_or(mix(hinge, normal, trust), hinge);
  }

  Vec root;
  Vec middle;
  Vec end;
  /// The unit axis about which the lower bone rotates to bend. It is what keeps the knee or elbow
  /// on its side when the limb is straight.
  Vec hinge;
};

/// World rotations: `lower` about the middle joint, and then `upper` about the root.
struct LimbRotations {
  Quat upper;
  Quat lower;
};

/// The rotations that bring the limb's end to `goal`, or as near as its length lets it. A goal
/// where the end already is changes nothing.
inline LimbRotations solve_two_bone(const LimbPose& limb, const Vec& goal) {
  const Vec upper = limb.middle - limb.root;
  const Vec lower = limb.end - limb.middle;
  const Vec axis = limb.bend_axis();
  const Real spread = length(reject(upper, axis)) * length(reject(lower, axis));

  // The law of cosines as a change from the present bend, which keeps its precision when straight.
  const Real bend = signed_angle(upper, lower, axis);
  const Real now = length(limb.end - limb.root);
  const Real wanted = length(goal - limb.root);
  const Real half_sine = sine_and_cosine(0.5F * bend).sine;
  const Real squared =
      (half_sine * half_sine) + ((now - wanted) * (now + wanted) / (4.0F * spread));
  Real new_bend = 2.0F * asin(sqrt(clamp(squared, 0.0F, 1.0F)));
  // A joint that is locked backwards passes through straight before it bends the right way.
  const Real locked =
      2.0F * min(new_bend, -bend) * (1.0F - smoothstep(-bend, -4.0F * bend, new_bend));
  new_bend = select(bend < 0.0F, new_bend - locked, new_bend);
  const Mask can_bend = spread > 1e-6F * limb.span() * limb.span();
  const Quat lower_rotation = angle_axis(select(can_bend, new_bend - bend, 0.0F), axis);
  return {arc(upper + lower_rotation * lower, goal - limb.root), lower_rotation};
}

/// Rotates the limb's bones; its end keeps its world rotation.
inline void apply_rotations(const Limb& limb, const Poses& world, const LimbRotations& rotations) {
  const Quat end = world.rotation_of(limb.end);
  world.rotate(limb.lower, rotations.lower);
  world.rotate(limb.upper, rotations.upper);
  world.orient(limb.end, end);
}

/// True metres to the body's left, up and forward, as an offset in model space.
HWY_INLINE Vec body_offset(const RigData& rig, const Poses& world, const glm::vec3& metres) {
  if (metres == glm::vec3(0.0F)) return metres;
  return yaw_of(world.delta_of(rig, world.rows().hips())) * Vec(metres / rig.true_scale);
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
