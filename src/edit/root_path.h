// The path over the floor that stands for a body's travel, without its sway.
#pragma once
#include "edit/heading.h"
#include "retarget/motion.h"

namespace understudy {

/// Per frame, the move that takes the character at rest to where the target's body is. The parts
/// that the settings leave out are zero. `motion` is cropped, and `loops` if it ends as it starts.
/// `lined_up` has been applied to its target, and not to its source.
std::vector<FloorMove> find_root_path(const Setup& setup, const Motion& motion, bool loops,
                                      const FloorMove& lined_up);

/// The way that the target faces as it sets out, without the sway of its first step.
float first_heading(const RigData& target, const Motion& motion, bool loops);

}  // namespace understudy
