// The stock poses of a hand, for any rig whose fingers are mapped.
#pragma once
#include <span>

#include "rig/rig_data.h"
#include "understudy/settings.h"

namespace understudy {

/// Blends the hand's fingers into the pose by `weights`, one for each frame.
void pose_hand(const RigData& rig, Side side, HandPose pose, std::span<const float> weights,
               std::span<Track> tracks);

}  // namespace understudy
