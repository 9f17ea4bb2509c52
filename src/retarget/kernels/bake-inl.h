// The steps from world poses to local ones, for the frames in the lanes. Offline and live both
// take them.
#if defined(UNDERSTUDY_BAKE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_BAKE_INL_H
#undef UNDERSTUDY_BAKE_INL_H
#else
#define UNDERSTUDY_BAKE_INL_H
#endif

#include "retarget/kernels/transfer-inl.h"
#include "retarget/plan/bake.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

struct RollReading {
  Real angle;  ///< From -pi to pi.
  Real half_swing_cosine;
};

HWY_INLINE RollReading read_gauge(const RollGauge& gauge, const Poses& world) {
  const Quat rotation = conjugate(world.rotation_of(gauge.from)) * world.rotation_of(gauge.to);
  const Real cosine = dot(rotation, Quat(gauge.cosine));
  const Real sine = dot(rotation, Quat(gauge.sine));
  return {2.0F * atan2(times_sign(sine, cosine), abs(cosine)),
          sqrt((cosine * cosine) + (sine * sine))};
}

HWY_INLINE void pose_late(const Bake& bake, const Poses& world) {
  for (const auto& [row, seat] : bake.late) {
    world.set_translation(row, seated_translation(seat, world));
    world.set_rotation(row, seated_rotation(seat, world));
  }
}

/// `own` and `next` are the rolls of the segment and of what follows it.
HWY_INLINE void spread_twist(const Bake& bake, std::size_t segment, Real own, Real next,
                             const Poses& world) {
  const Quat limb = world.rotation_of(bake.twist.segments[segment].joint);
  for (const Bake::Roll& roll : bake.rolls[segment]) {
    const SineAndCosine half =
        sine_and_cosine((0.5F * bake.twist_weight) * ((roll.fraction * (own + next)) - own));
    const Quat rolled =
        limb * (Quat(roll.at_rest) * half.cosine + Quat(roll.half_rotated) * half.sine);
    if (!roll.carried.empty()) {
      const Quat rotation = normalize(rolled * conjugate(world.rotation(roll.row)));
      for (const int row : roll.carried)
        world.rotate_row(row, world.translation(roll.row), rotation);
    }
    world.set_rotation(roll.row, rolled);
  }
}

HWY_INLINE Quat local_rotation(const Bake::Output& output, const Poses& world) {
  const Quat local =
      normalize(conjugate(world.rotation(output.parent)) * world.rotation(output.row));
  return output.mirrors ? through_mirrors(local, output.unscale) : local;
}

HWY_INLINE Vec local_translation(const Bake::Output& output, const Poses& world) {
  return Vec(output.unscale) * (conjugate(world.rotation(output.parent)) *
                                (world.translation(output.row) - world.translation(output.parent)));
}

HWY_INLINE Quat direct_rotation(const DirectJoint& joint, const Quat& source) {
  return normalize((Quat(joint.map[0]) * source.v.x + Quat(joint.map[1]) * source.v.y) +
                   (Quat(joint.map[2]) * source.v.z + Quat(joint.map[3]) * source.w));
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
