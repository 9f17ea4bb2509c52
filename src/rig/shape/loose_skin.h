// Skin on joints that no motion reaches: Blender's neutral_bone, or a joint above the hips. It
// would stay at the start, and stretch into a spike.
#pragma once
#include "understudy/rig.h"

namespace understudy {

/// Once `rig` has its mapping and tree: lists such joints, and has those beside the body follow it.
void gather_loose_skin(RigData& rig, const Asset& asset);

/// `character`, with the joints above its hips that carry skin going along with them. With
/// `keeps_root`, the root is left to carry the travel.
Rig with_skin_on_hips(Rig character, bool keeps_root);

}  // namespace understudy
