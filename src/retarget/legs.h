// Brings the body to its planned feet: the hips first, and then the legs.
#pragma once
#include <span>

#include "retarget/foot_path.h"

namespace understudy {

/// Raises or lowers the hips, and an animal's shoulders, so that the knees keep their bend and
/// every planted foot is within reach.
void settle_hips(const Setup& setup, std::span<const FootPath> paths, Motion& motion);

void reach_feet(const Setup& setup, std::span<const FootPath> paths, Motion& motion);

}  // namespace understudy
