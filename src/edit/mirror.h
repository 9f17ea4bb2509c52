// Swaps left and right in a clip.
#pragma once
#include <string>
#include <string_view>

#include "rig/rig_data.h"

namespace understudy {

/// `name` with each word or lone letter for a side swapped: "hand_L" gives "hand_R".
std::string other_side_name(std::string_view name);

/// Each joint moves from the aligned pose as the mirror image of its twin does, so the rest pose
/// and the joints' axes do not matter. A joint without a twin keeps its motion on its parent.
Clip mirrored(const RigData& rig, Clip clip);

}  // namespace understudy
