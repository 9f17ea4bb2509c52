#include "retarget/stage_clip.h"

namespace understudy {

std::vector<Pose> stage_poses(const RigData& rig, const Clip& clip) {
  std::vector<Pose> frames(clip.frame_count);
  for (int frame = 0; frame < clip.frame_count; ++frame)
    frames[frame] = rig.stage_pose(clip, frame);
  return frames;
}

Clip with_stage_poses(const RigData& rig, Clip clip, std::span<const Pose> frames) {
  const Transform stage{.rotation = rig.to_stage};
  clip.frame_count = static_cast<int>(frames.size());
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    const int parent = rig.skeleton.nodes[node].parent;
    Track track;
    for (const Pose& world : frames) {
      const Transform local = relative_to(parent == kNoNode ? stage : world[parent], world[node]);
      track.translations.push_back(local.translation);
      track.rotations.push_back(local.rotation);
      track.scales.push_back(local.scale);
    }
    make_continuous(track.rotations);
    clip.tracks[node] = std::move(track);
  }
  return clip;
}

}  // namespace understudy
