// The humanoid that VRM, Unity and VMC share: the slots as bones, unrotated in a T-pose.
#pragma once
#include <bitset>

#include "understudy/asset.h"

namespace understudy {

using SlotSet = std::bitset<kAllSlotCount>;

/// Whether VRM asks every humanoid to have it.
bool is_required(Slot slot);
/// The nearest of `present` that carries `slot`, which is not the hips.
Slot slot_above(Slot slot, const SlotSet& present);

/// From the bone above, in metres, on a figure of 1.7 m that has all the bones.
glm::vec3 usual_offset(Slot slot, const SlotSet& present);

/// The required bones and those `present`, with the slots' names. An offset of zero stands for the
/// usual one. The hips stand as high as the legs are long.
Asset humanoid_asset(SlotSet present, const std::array<glm::vec3, kAllSlotCount>& offsets = {});

/// The curves of `face_take`, on a humanoid that stands still.
Asset with_stand_in_body(Asset face_take);

}  // namespace understudy
