// Rests a body that kneels, sits, crawls or lies on the floor: neither in it nor above it.
#pragma once
#include "retarget/motion.h"

namespace understudy {

/// Raises or lowers the hips onto the seat and the knees. Returns false if they did not move.
bool rest_hips(const Setup& setup, Motion& motion);

/// Bends the spine and the neck, for the chest, the head and the hands.
void rest_upper_body(const Setup& setup, Motion& motion);

}  // namespace understudy
