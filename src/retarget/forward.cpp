#include "retarget/kernels/fk.h"
#include "retarget/kernels/tracking.h"
#include "retarget/ops.h"
#include "retarget/scene/cycle.h"
#include "retarget/stretches.h"

namespace understudy {
namespace {

/// Calls `visit` with the arm, the probe and the track of each probe that is on a finger.
template <typename Visit>
void each_finger(const RigData& rig, FingerTracks& tracks, const Visit& visit) {
  for (std::size_t side = 0; side < tracks.size(); ++side) {
    const ArmShape& arm = rig.shape.arms[side];
    for (std::size_t i = 0; i < arm.probes.size(); ++i) {
      const Probe& probe = arm.probes[i];
      if (probe.segment != ArmSegment::Hand || probe.centre.node == arm.palm.node) continue;
      visit(arm, probe, tracks[side][i]);
    }
  }
}

void make_room(const RigData& rig, FingerTracks& tracks, int frames) {
  for (std::size_t side = 0; side < tracks.size(); ++side) {
    tracks[side].resize(rig.shape.arms[side].probes.size());
  }
  each_finger(rig, tracks,
              [&](const ArmShape&, const Probe&, auto& track) { track.resize(frames); });
}

void track_block(const RigData& rig, const Frames& world, int first, int count,
                 FingerTracks& tracks) {
  each_finger(rig, tracks, [&](const ArmShape& arm, const Probe& probe, auto& track) {
    track_offset(world, probe.centre, arm.palm.node, std::span(track).subspan(first, count));
  });
}

}  // namespace

Frames pose_clip(const Posing& posing, const Clip& clip, const Scheduler& scheduler) {
  Frames world(posing.rows, clip.frame_count);
  each_stretch(clip.frame_count, scheduler,
               [&](Span frames) { pose_frames(posing, clip, 0, frames, world); });
  return world;
}

void transfer_motion(const Transfer& transfer, Motion& motion) {
  motion.target = Frames(transfer.rows, motion.frame_count());
  each_stretch(motion.frame_count(), motion.scheduler, [&](Span frames) {
    transfer_frames(transfer, motion.scene, motion.scale, frames, motion.source, motion.target);
  });
}

void track_fingers(const Setup& setup, const Transfer& hands, const Clip& clip, Motion& motion) {
  // Few enough for both rigs' poses to stay in the cache.
  constexpr int kAtOnce = 4 * kBlockFrames;
  make_room(setup.source, motion.source_fingers, motion.frame_count());
  make_room(setup.target, motion.target_fingers, motion.frame_count());
  each_stretch(clip.frame_count, motion.scheduler, [&](Span frames) {
    Frames source(hands.source.rows, kAtOnce);
    Frames target(hands.rows, kAtOnce);
    for (int first = frames.first; first <= frames.last; first += kAtOnce) {
      const int count = std::min(kAtOnce, frames.last + 1 - first);
      pose_frames(hands.source, clip, first, {0, count - 1}, source);
      transfer_frames(hands, motion.scene, motion.scale, {0, count - 1}, source, target);
      track_block(setup.source, source, motion.own.first + first, count, motion.source_fingers);
      track_block(setup.target, target, motion.own.first + first, count, motion.target_fingers);
    }
  });
  const auto repeat = [&](const ArmShape&, const Probe&, auto& track) {
    repeat_loop(track, motion);
  };
  each_finger(setup.source, motion.source_fingers, repeat);
  each_finger(setup.target, motion.target_fingers, repeat);
}

}  // namespace understudy
