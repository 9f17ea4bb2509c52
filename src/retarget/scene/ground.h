// Finds the floor that the source moves on: its level, its drift, and whether it is a treadmill.
#pragma once
#include "retarget/motion.h"

namespace understudy {

/// Sets `motion.ground` and `motion.soles`, and raises or lowers the source so that it stands on
/// its rig's floor.
void find_ground(const RigData& source, Motion& motion);

}  // namespace understudy
