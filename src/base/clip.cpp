#include "understudy/clip.h"

#include <algorithm>

namespace understudy {

Pose Clip::pose_at(const Skeleton& skeleton, int frame) const {
  Pose pose = skeleton.rest_pose();
  for (std::size_t node = 0; node < std::min(pose.size(), tracks.size()); ++node) {
    const Track& track = tracks[node];
    if (!track.translations.empty()) pose[node].translation = track.translations.at(frame);
    if (!track.rotations.empty()) pose[node].rotation = track.rotations.at(frame);
    if (!track.scales.empty()) pose[node].scale = track.scales.at(frame);
  }
  return pose;
}

}  // namespace understudy
