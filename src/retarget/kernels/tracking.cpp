#include "retarget/kernels/tracking.h"

#include "math/simd/targets.h"
#include "retarget/scene/contact_limits.h"
#include "rig/anatomy.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/kernels/tracking.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/shape-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

std::vector<float> leg_lengths(const RigData& rig, const Frames& world) {
  std::vector<float> lengths(world.size());
  for (const Side side : {Side::Left, Side::Right}) {
    const Chain* leg = find_chain(rig.mapping, ChainRole::Leg, side);
    if (leg == nullptr) return {};
    const int foot = foot_of(rig.mapping, *leg);
    for (std::size_t i = 0; leg->joints[i] != foot; ++i) {
      for (int at = 0; at < world.size(); at += kLanes) {
        const Poses poses = world[at];
        const Real bone =
            length(poses.position_of(leg->joints[i + 1]) - poses.position_of(leg->joints[i]));
        store(load(lengths, at) + (0.5F * bone), lengths, at);
      }
    }
  }
  return lengths;
}

std::vector<glm::vec3> track_point(const Frames& world, const BodyPoint& point) {
  std::vector<glm::vec3> path(world.size());
  for (int at = 0; at < world.size(); at += kLanes)
    store(Poses(world[at]).position_of(point), path, at);
  return path;
}

void track_offset(const Frames& world, const BodyPoint& point, int node,
                  std::span<glm::vec3> offsets) {
  for (int at = 0; at < std::ssize(offsets); at += kLanes) {
    const Poses poses = world[at];
    store(conjugate(poses.rotation_of(node)) * (poses.position_of(point) - poses.position_of(node)),
          offsets, at);
  }
}

SoleTrack track_sole(const RigData& rig, const Frames& world, const Foot& foot) {
  const int count = world.size();
  SoleTrack track{std::vector<glm::vec3>(count), std::vector<glm::vec3>(count),
                  std::vector<float>(count), std::vector<float>(count)};
  for (int at = 0; at < count; at += kLanes) {
    const SoleReading sole(rig, foot, world[at]);
    store(sole.heel, track.heel, at);
    store(sole.ball, track.ball, at);
    store(select(sole.upright, 1.0F, 0.0F), track.upright, at);
    store(sole.lean, track.lean, at);
  }
  return track;
}

Flags find_still(const RigData& source, const Motion& motion, const std::vector<glm::vec3>& path) {
  const int count = motion.frame_count();
  const float rate = motion.per_second();
  const int window = std::max(1, static_cast<int>(std::lround(rate / 30.0F)));
  if (count <= window) return Flags(count, 1);
  const Ground& ground = motion.ground;
  std::vector<glm::vec3> calm = path;
  for (int frame = 0; frame < count && ground.step != glm::vec3(0.0F); ++frame) {
    calm[frame] -= ground.step * static_cast<float>(frame);
  }
  if (ground.noise > 0.0F) calm = blurred(calm, 0.07F * rate);

  const std::vector<glm::vec3> hips =
      understudy::track_point(motion.source, {motion.source.rows().hips()});
  const auto frames = static_cast<float>(window);
  const ContactLimits limits(source);
  std::vector<float> slow(count - window);
  for (int at = 0; at < count - window; at += kLanes) {
    const Real travel = length(load(hips, at + window) - load(hips, at) - ground.step * frames);
    const Real most =
        max(limits.speed * frames / rate, limits.share * travel) + (0.5F * ground.noise);
    store(select(length(load(calm, at + window) - load(calm, at)) < most, 1.0F, 0.0F), slow, at);
  }
  Flags still(count);
  for (int frame = 0; frame < count - window; ++frame) {
    const std::uint8_t flag = slow[frame] > 0.0F ? 1 : 0;
    still[frame] |= flag;
    still[frame + window] = flag;
  }
  return still;
}

void raise_body(Frames& world, std::span<const float> rises, float factor) {
  for (int at = 0; at < world.size(); at += kLanes) {
    Poses(world[at]).raise(world.rows().hips(), factor * load(rises, at));
  }
}

std::vector<float> hand_heights(const RigData& rig, const Frames& world,
                                const FingerTracks& fingers, Side side) {
  ArmBalls arm(rig, fingers, side);
  std::vector<float> heights(world.size());
  for (int at = 0; at < world.size(); at += kLanes)
    store(hand_height(rig, arm, world[at], at), heights, at);
  return heights;
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

std::vector<float> leg_lengths(const RigData& rig, const Frames& world) {
  return UNDERSTUDY_KERNEL(leg_lengths)(rig, world);
}

std::vector<glm::vec3> track_point(const Frames& world, const BodyPoint& point) {
  return UNDERSTUDY_KERNEL(track_point)(world, point);
}

void track_offset(const Frames& world, const BodyPoint& point, int node,
                  std::span<glm::vec3> offsets) {
  UNDERSTUDY_KERNEL(track_offset)(world, point, node, offsets);
}

SoleTrack track_sole(const RigData& rig, const Frames& world, const Foot& foot) {
  return UNDERSTUDY_KERNEL(track_sole)(rig, world, foot);
}

Flags find_still(const RigData& source, const Motion& motion, const std::vector<glm::vec3>& path) {
  return UNDERSTUDY_KERNEL(find_still)(source, motion, path);
}

void raise_body(Frames& world, std::span<const float> rises, float factor) {
  UNDERSTUDY_KERNEL(raise_body)(world, rises, factor);
}

std::vector<float> hand_heights(const RigData& rig, const Frames& world,
                                const FingerTracks& fingers, Side side) {
  return UNDERSTUDY_KERNEL(hand_heights)(rig, world, fingers, side);
}

}  // namespace understudy
#endif
