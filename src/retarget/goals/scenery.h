// Bodies of any size in scenery of a fixed one.
#pragma once
#include <span>

#include "retarget/motion.h"

namespace understudy {

/// Per frame, 1 while the source sits on a seat, and the seat's height times that.
std::vector<glm::vec2> seats_of(const RigData& source, std::span<const Touch> touches,
                                const Motion& motion);

/// Puts the transferred hips as far above what holds them up as suits the target's own size.
void stand_in_scenery(const Setup& setup, std::span<const Touch> touches, Motion& motion);

}  // namespace understudy
