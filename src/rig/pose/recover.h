// Builds a stance for a file that has none. All poses are world poses in model space.
#pragma once
#include <span>

#include "rig/rig_data.h"

namespace understudy {

/// The mean of the most upright of `samples`, facing +Z. A biped's is straightened where it leans
/// more than a body at rest does, so that a hunched walk stays hunched on the target.
Pose recover_stance(const RigData& rig, std::span<const Pose> samples);

/// Tilts a biped's feet and toes in `stance` to how they lie on the floor in `samples`, unless that
/// is more than `most` radians away.
void flatten_feet(Pose& stance, const RigData& rig, std::span<const Pose> samples, float most);

}  // namespace understudy
