#pragma once

#include "retarget/frames.h"
#include "retarget/motion.h"

namespace understudy {

/// Lifts a tail that nothing drives, where the hips would tip it into the floor. It looks at one
/// pose only, so it serves live steps too.
void lift_tail(const Setup& setup, const Chain& tail, const Frame& target);

}  // namespace understudy
