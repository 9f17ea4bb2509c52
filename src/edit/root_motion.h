// Shares the target's travel out between its root and its hips, or takes it out.
#pragma once
#include "retarget/plan/pairing.h"
#include "understudy/retargeter.h"

namespace understudy {

/// Applies the root settings to the finished, cropped `motion`. Reads whether `result` loops, sets
/// its speed and removed travel, and adds notes.
void apply_root_motion(const Setup& setup, const Pairing& pairing, Motion& motion,
                       Retargeted& result);

/// The result's clip with the travel put back that was taken out of it.
Clip with_travel(const Skeleton& skeleton, const Retargeted& result);

}  // namespace understudy
