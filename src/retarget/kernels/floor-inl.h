// Heights above the floor, for the frames in the lanes.
#if defined(UNDERSTUDY_FLOOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_FLOOR_INL_H
#undef UNDERSTUDY_FLOOR_INL_H
#else
#define UNDERSTUDY_FLOOR_INL_H
#endif

#include "retarget/kernels/poses-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// One frame of a SoleTrack.
struct SoleReading {
  HWY_INLINE SoleReading(const RigData& rig, const Foot& foot, const Poses& world)
      : ball(world.position_of(foot.ball) - (rig.shape.floor + foot.ball_height) * kUp),
        heel(foot.has_heel ? world.position_of(foot.heel) - rig.shape.floor * kUp : ball) {
    const Vec up = conjugate(world.delta_of(rig, foot.ankle())) * Vec(kUp);
    const Real rise = world.offset(foot.ankle(), foot.bones.front()).y;
    upright = (up.y > (foot.has_heel ? 0.82F : -INFINITY)) & (rise > 0.25F * rig.size);
    lean = abs(up.x);
  }

  Vec ball;
  Vec heel;
  Mask upright;
  Real lean;
};

/// A source's height as the target should have it, before scaling: a sole that dips a little into
/// the floor is on it, while one far below is down a stair.
HWY_INLINE Real above_floor(Real height, float size) {
  return select(height < 0.0F, height * smoothstep(0.1F * size, 0.2F * size, -height), height);
}

/// Likewise for a gap to the floor or the body. The source's shape is approximate, so a narrow gap
/// counts as none.
HWY_INLINE Real firm_gap(Real gap, float size) {
  return gap * smoothstep(0.02F * size, 0.12F * size, gap);
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
