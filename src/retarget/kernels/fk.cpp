#include "retarget/kernels/fk.h"

#include "math/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/kernels/fk.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/bake-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

struct ClipLanes {
  [[nodiscard]] HWY_INLINE Vec translation(const Posing::Step& step) const {
    const std::vector<glm::vec3>& values = clip.tracks[step.node].translations;
    return values.empty() ? Vec(step.rest.translation) : load(values, at);
  }
  [[nodiscard]] HWY_INLINE Quat rotation(const Posing::Step& step) const {
    const std::vector<glm::quat>& values = clip.tracks[step.node].rotations;
    return values.empty() ? Quat(step.rest.rotation) : load(values, at);
  }
  [[nodiscard]] HWY_INLINE Vec scale(const Posing::Step& step) const {
    const std::vector<glm::vec3>& values = clip.tracks[step.node].scales;
    return values.empty() ? Vec(step.rest.scale) : load(values, at);
  }

  const Clip& clip;
  int at;
};

void pose_frames(const Posing& posing, const Clip& clip, int offset, Span frames, Frames& world) {
  std::vector<float> scales(posing.steps.size() * 3 * kMostLanes);
  for (int at = frames.first; at < block_end(frames.last); at += kLanes) {
    const ClipLanes local{clip, std::min(at + offset, clip.frame_count - 1)};
    pose_lanes(posing, local, world[at], scales.data());
  }
}

void transfer_frames(const Transfer& transfer, const SceneMap& scene, float scale, Span frames,
                     const Frames& source, Frames& target) {
  for (int at = frames.first; at < block_end(frames.last); at += kLanes) {
    transfer_lanes(transfer, scene, scale, source[at], target[at]);
  }
}

void read_rolls(const RollGauge& gauge, const Frames& world, std::span<float> angles,
                std::span<float> half_swing_cosines) {
  for (int at = 0; at < world.size(); at += kLanes) {
    const RollReading reading = read_gauge(gauge, world[at]);
    store(reading.angle, angles, at);
    store(reading.half_swing_cosine, half_swing_cosines, at);
  }
}

/// `track` starts at the stretch's first frame.
HWY_INLINE void store_continuous(const Quat& rotations, const glm::quat& rest,
                                 std::span<glm::quat> track, int at) {
  const glm::quat before = at == 0 ? rest : track[at - 1];
  const Real nearness = dot(rotations, Quat(before));
  store(rotations * times_sign(1.0F, nearness), track, at);
  // Rotations within a quarter turn of a third are within a half turn of one another.
  if (HWY_LIKELY(all(abs(nearness) > 0.71F))) return;
  make_continuous(track.subspan(at, std::min<std::size_t>(kLanes, track.size() - at)));
}

void bake_frames(const Bake& bake, const BakeInput& input, const Skeleton& skeleton, Span frames,
                 std::span<Track> tracks) {
  constexpr std::size_t kRowFloats = std::size_t{kRowNumbers} * kBlockFrames;
  const Rows& stored = input.world.rows();
  const auto stretch_of = [&](Track& track) {
    return std::span(track.rotations).subspan(frames.first, frames.size());
  };
  Frames::Block scratch(bake.row_count);
  for (int at = frames.first; at <= frames.last; at += kLanes) {
    const int lane = at % kBlockFrames;
    if (lane == 0) std::copy_n(input.world[at].data(), stored.size() * kRowFloats, scratch.data());
    const Poses world(FrameView(stored, scratch.data() + lane, kBlockFrames));
    pose_late(bake, world);
    for (std::size_t i = 0; i < bake.twist.segments.size(); ++i) {
      const TwistSegment& segment = bake.twist.segments[i];
      if (!input.spread[i]) continue;
      spread_twist(bake, i, load(input.rolls[segment.own_gauge], at),
                   segment.next_gauge ? load(input.rolls[*segment.next_gauge], at) : 0.0F, world);
    }
    for (const Bake::Output& output : bake.outputs) {
      Track& track = tracks[output.node];
      store_continuous(local_rotation(output, world), skeleton.nodes[output.node].rest.rotation,
                       stretch_of(track), at - frames.first);
      if (output.moves) store(local_translation(output, world), track.translations, at);
    }
  }
  for (const DirectJoint& joint : bake.direct) {
    const std::vector<glm::quat>& theirs = input.source.tracks[joint.source].rotations;
    for (int at = frames.first; at <= frames.last && !theirs.empty(); at += kLanes) {
      store_continuous(direct_rotation(joint, load(theirs, at)),
                       skeleton.nodes[joint.node].rest.rotation, stretch_of(tracks[joint.node]),
                       at - frames.first);
    }
  }
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

void pose_frames(const Posing& posing, const Clip& clip, int offset, Span frames, Frames& world) {
  UNDERSTUDY_KERNEL(pose_frames)(posing, clip, offset, frames, world);
}

void transfer_frames(const Transfer& transfer, const SceneMap& scene, float scale, Span frames,
                     const Frames& source, Frames& target) {
  UNDERSTUDY_KERNEL(transfer_frames)(transfer, scene, scale, frames, source, target);
}

void read_rolls(const RollGauge& gauge, const Frames& world, std::span<float> angles,
                std::span<float> half_swing_cosines) {
  UNDERSTUDY_KERNEL(read_rolls)(gauge, world, angles, half_swing_cosines);
}

void bake_frames(const Bake& bake, const BakeInput& input, const Skeleton& skeleton, Span frames,
                 std::span<Track> tracks) {
  UNDERSTUDY_KERNEL(bake_frames)(bake, input, skeleton, frames, tracks);
}

}  // namespace understudy
#endif
