#include "retarget/kernels/tracking.h"

#include "math/simd/targets.h"
#include "rig/anatomy.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/kernels/tracking.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/poses-inl.h"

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

void raise_body(Frames& world, std::span<const float> rises, float factor) {
  for (int at = 0; at < world.size(); at += kLanes) {
    Poses(world[at]).raise(world.rows().hips(), factor * load(rises, at));
  }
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

void raise_body(Frames& world, std::span<const float> rises, float factor) {
  UNDERSTUDY_KERNEL(raise_body)(world, rises, factor);
}

}  // namespace understudy
#endif
