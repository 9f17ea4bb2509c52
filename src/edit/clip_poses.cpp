#include "edit/edits.h"

namespace understudy {

std::vector<Pose> model_poses(const RigData& rig, const Clip& clip) {
  std::vector<Pose> frames(clip.frame_count);
  for (int frame = 0; frame < clip.frame_count; ++frame)
    frames[frame] = rig.model_pose(clip, frame);
  return frames;
}

Clip with_model_poses(const RigData& rig, Clip clip, std::span<const Pose> frames) {
  const Transform model{.rotation = rig.to_model};
  clip.frame_count = static_cast<int>(frames.size());
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    const int parent = rig.skeleton.nodes[node].parent;
    Track track;
    for (const Pose& world : frames) {
      const Transform local = relative_to(parent == kNoNode ? model : world[parent], world[node]);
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
