// Brings the body to its planned feet: the hips first, and then the legs.
#pragma once
#include <span>

#include "retarget/plan/foot_pairs.h"

namespace understudy {

/// Hips that are wide for their legs swing the hip joints further than the legs can follow, so
/// their sway and tilt are eased. The trunk and the legs keep their directions.
void temper_pelvis(const Setup& setup, std::span<const FootPair> feet, Motion& motion);

/// Raises or lowers the hips, and an animal's shoulders, so that the knees keep their bend and
/// every planted foot is within reach.
void settle_hips(const Setup& setup, std::span<const FootPath> paths, Motion& motion);

/// Takes the pops out of knees that are nearly straight, where a millimetre of reach is degrees of
/// bend: the hips, a swinging foot and, by a hair, a planted one give way. The paths are then
/// within the legs' reach.
void calm_knees(const Setup& setup, std::span<FootPath> paths, Motion& motion);

void reach_feet(const Setup& setup, std::span<const FootPath> paths, Motion& motion);

}  // namespace understudy
