// A clip as world poses in model space, and back, on one and the same rig.
#pragma once
#include <span>

#include "rig/rig_data.h"

namespace understudy {

std::vector<Pose> model_poses(const RigData& rig, const Clip& clip);

/// `clip` with tracks that give these poses. Its name, rate and curves stay.
Clip with_model_poses(const RigData& rig, Clip clip, std::span<const Pose> frames);

}  // namespace understudy
