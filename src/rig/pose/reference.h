// Chooses the pose that a rig's motion is measured from.
#pragma once
#include <span>

#include "rig/rig_data.h"

namespace understudy {

/// Fills in `rig`'s stage, size, origin, reference pose and aligned pose; its mapping and tree are
/// known. `samples` are the asset's motion_samples.
void choose_reference(RigData& rig, const Asset& asset, std::vector<Pose> samples,
                      const PoseReader& read);

}  // namespace understudy
