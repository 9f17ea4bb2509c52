// Turns world poses back into the local tracks of a clip.
#pragma once
#include "retarget/pairing.h"

namespace understudy {

/// Puts joints such as Unreal's ik_foot_l on their leaders.
void snap_followers(const RigData& rig, Motion& motion);

/// The hips, the root and the body's chains are always keyed; other nodes only if they leave the
/// file's rest pose.
std::vector<Track> bake_tracks(const RigData& rig, const Pairing& pairing, const Motion& motion);

}  // namespace understudy
