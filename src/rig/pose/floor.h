// Where a body's floor is. The three steps run in this order, and BodyShape::floor holds the
// result.
#pragma once
#include <span>

#include "rig/rig_data.h"

namespace understudy {

/// Moves a stance that the file leaves anywhere to the origin, with its feet on the motion's floor.
void place_on_floor(RigData& rig, std::span<const Pose> samples, bool height_is_meant);

/// The height of the soles: by the skin, or else by the joints.
float floor_under(const RigData& rig, const Surfaces& surfaces);

/// A body that was bound a little above or below the origin's level is meant to stand on it. One
/// that is far off, with its origin at the hips, is placed by whoever uses it.
void stand_on_origin(RigData& rig);

}  // namespace understudy
