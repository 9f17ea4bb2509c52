#include "base/slots.h"
#include "math/simd/targets.h"
#include "retarget/kernels/tracking.h"
#include "retarget/solver/ops.h"
#include "rig/anatomy.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/solver/resting.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/shape-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// The height of a part's lowest point above the floor; only a lower bound where that is far.
Real part_height(const RigData& rig, BodyPart name, const Poses& world) {
  const std::optional<PartShape>& part = rig.shape.part(name);
  if (!part) return 10.0F * rig.size;
  const float reach = glm::length(part->hull.centre()) + part->hull.radius();
  const Real bound = world.position_of(part->node).y - reach - rig.shape.floor;
  const Mask far = bound > 0.3F * rig.size;
  return all(far) ? bound : select(far, bound, PosedPart(*part, world).lowest() - rig.shape.floor);
}

Real knee_height(const RigData& rig, Side side, const Poses& world) {
  const std::optional<PartShape>& shin = rig.shape.part(on_side(side, BodyPart::LeftShin));
  if (!shin) return 10.0F * rig.size;
  const glm::vec3& half = shin->hull.half_size();
  return world.position_of(shin->node).y - (0.9F * std::min(half.x, half.z)) - rig.shape.floor;
}

/// How far one part should rise.
struct Need {
  HWY_INLINE Need(const Setup& setup, const Motion& motion, Real source_height,
                  Real target_height) {
    const float size = setup.source.size;
    // Where the source is well below its floor, it has gone down a stair or over an edge.
    const Real floor = motion.scale * min(above_floor(source_height + (0.1F * size), size), 0.0F);
    resting = 1.0F - smoothstep(0.06F * size, 0.25F * size, source_height);
    rise = floor + (resting * motion.scale * firm_gap(source_height, size)) - target_height;
    clearance = floor - target_height;
  }

  [[nodiscard]] HWY_INLINE Real wanted() const { return max(resting * rise, clearance); }

  Real rise;       ///< To be as near to the floor as the source's part is.
  Real clearance;  ///< To be out of the floor; below zero if it is.
  Real resting;    ///< 1 where the source's part is on the floor, 0 where it is far off.
};

Need part_need(const Setup& setup, const Motion& motion, BodyPart name, int at) {
  return {setup, motion, part_height(setup.source, name, motion.source[at]),
          part_height(setup.target, name, motion.target[at])};
}

/// Tips the branch at `joint` so that the underside of a part rises by `rises`.
void tip_over(const Setup& setup, Motion& motion, int joint, BodyPart name, float most_degrees,
              std::span<const float> rises) {
  const std::optional<PartShape>& shape = setup.target.shape.part(name);
  if (!shape || std::ranges::count(rises, 0.0F) == std::ssize(rises)) return;
  std::vector<glm::vec3> rotations(rises.size());
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    const Poses world = motion.target[at];
    const Vec arm =
        PosedPart(*shape, world).to_world(shape->hull.centre()) - world.position_of(joint);
    const Vec lever = horizontal(arm);
    // Tipping does little for a part that is right above or below the joint.
    const Real angle = setup.settings.floor * load(rises, at) * length(lever) /
                       (dot(lever, lever) + (0.2F * arm.y * arm.y) + 1e-12F);
    const float most = most_degrees * kDegree;
    store(unit_or(cross(lever, kUp), kLeft) * clamp(angle, -most, most), rotations, at);
  }
  rotations = blurred(rotations, 0.12F * motion.per_second());
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    const Vec rotation = load(rotations, at);
    if (any(dot(rotation, rotation) > 0.0F))
      Poses(motion.target[at]).rotate(joint, from_rotation_vector(rotation));
  }
}

/// How far the shoulders must come down for a hand to reach the floor that the source's is on.
std::vector<float> hands_shortfalls(const Setup& setup, const Motion& motion) {
  std::vector<float> shortfalls(motion.frame_count());
  for (const Side side : kSides) {
    ArmBalls ours(setup.target, motion.target_fingers, side);
    ArmBalls theirs(setup.source, motion.source_fingers, side);
    for (int at = 0; at < motion.frame_count() && ours.size() > 0 && theirs.size() > 0;
         at += kLanes) {
      const Need need(setup, motion, hand_height(setup.source, theirs, motion.source[at], at),
                      hand_height(setup.target, ours, motion.target[at], at));
      store(max(load(shortfalls, at), -need.resting * need.rise), shortfalls, at);
    }
  }
  return shortfalls;
}

bool rest_hips(const Setup& setup, Motion& motion) {
  std::vector<float> rises(motion.frame_count());
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    Need lowest = part_need(setup, motion, BodyPart::Pelvis, at);
    for (const Side side : kSides) {
      const Need knee(setup, motion, knee_height(setup.source, side, motion.source[at]),
                      knee_height(setup.target, side, motion.target[at]));
      // The knee of a short thick leg may graze the floor in any crouch, which must not count as
      // kneeling.
      lowest.rise = max(lowest.rise, select(knee.rise > 0.0F, knee.resting * knee.rise, knee.rise));
      lowest.resting = max(lowest.resting, knee.resting);
    }
    for (const BodyPart name : {BodyPart::Belly, BodyPart::Chest, BodyPart::Head}) {
      lowest.clearance = max(lowest.clearance, part_need(setup, motion, name, at).clearance);
    }
    store(lowest.wanted(), rises, at);
  }
  if (std::ranges::count(rises, 0.0F) == std::ssize(rises)) return false;
  raise_body(motion.target, blurred(rises, 0.07F * motion.per_second()), setup.settings.floor);
  return true;
}

void rest_upper_body(const Setup& setup, Motion& motion) {
  const Chain* spine = find_chain(setup.target.mapping, ChainRole::Spine);
  const Chain* neck = find_chain(setup.target.mapping, ChainRole::Neck);
  if (spine == nullptr) return;
  std::vector<float> rises = hands_shortfalls(setup, motion);
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    const Need chest = part_need(setup, motion, BodyPart::Chest, at);
    store(max(mix(-load(rises, at), chest.rise, chest.resting), chest.clearance), rises, at);
  }
  tip_over(setup, motion, spine->joints.front(), BodyPart::Chest, 25.0F, rises);
  if (neck == nullptr) return;
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    store(part_need(setup, motion, BodyPart::Head, at).wanted(), rises, at);
  }
  tip_over(setup, motion, neck->joints.front(), BodyPart::Head, 30.0F, rises);
  // The neck alone cannot lift a very large head off the floor, so the spine bends too.
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    store(max(part_need(setup, motion, BodyPart::Head, at).clearance, 0.0F), rises, at);
  }
  tip_over(setup, motion, spine->joints.front(), BodyPart::Head, 25.0F, rises);
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

bool rest_hips(const Setup& setup, Motion& motion) {
  return UNDERSTUDY_KERNEL(rest_hips)(setup, motion);
}

void rest_upper_body(const Setup& setup, Motion& motion) {
  UNDERSTUDY_KERNEL(rest_upper_body)(setup, motion);
}

}  // namespace understudy
#endif
