// Bends the two ends of a clip until they meet.
#pragma once
#include "rig/rig_data.h"

namespace understudy {

/// Makes the last frame repeat the first, apart from the travel and the turn of one cycle, and
/// evens out the velocity across that seam. Each end gives way by half. The ends must be close.
Clip closed_loop(const RigData& rig, Clip clip);

}  // namespace understudy
