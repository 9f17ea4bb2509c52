// Chooses the pose that a rig's motion is measured from.
#pragma once
#include <span>

#include "rig/rig_data.h"

namespace understudy {

/// The pose that `spec` asks for. Throws Error if it names one that it does not define.
PoseSpec pose_in_use(const RigSpec& spec);

/// Fills in `rig`'s stage, size, origin, reference pose and aligned pose; its mapping and tree are
/// known. `samples` are the asset's motion_samples.
void choose_reference(RigData& rig, const Asset& asset, std::vector<Pose> samples);

}  // namespace understudy
