// What a joint's name says for its being in a slot.
#pragma once

#include "rig/mapping/names.h"
#include "understudy/slot.h"

namespace understudy::mapping {

/// From worst to best.
enum class NameFit : std::uint8_t { Other, Unnamed, Possible, Likely, Own };

/// For a body slot on either side.
NameFit name_fit(const Label& label, Slot slot);

/// What a joint would be called if it were named after `slot`.
Label label_for(Slot slot);

/// The left slot that matches one of either side.
Slot on_left(Slot slot);

}  // namespace understudy::mapping
