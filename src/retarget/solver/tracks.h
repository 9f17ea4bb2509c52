// Bakes the target's world poses into the local tracks of a clip.
#pragma once
#include "retarget/plan/bake.h"

namespace understudy {

/// The hips, the root and the body's chains are always keyed; other nodes only if they leave the
/// file's rest pose. `source` is the clip that `motion` was made from. The motion's own copy of
/// it is released first, to make room.
std::vector<Track> bake_tracks(const Setup& setup, const Pairing& pairing, const Bake& bake,
                               const Clip& source, Motion& motion);

}  // namespace understudy
