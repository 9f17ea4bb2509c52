// The automatic mapping, with the file's own table and the user's corrections laid over it.
#pragma once
#include <span>

#include "understudy/rig.h"

namespace understudy {

/// Sets the mapping and the bystanders of `rig`, by its spec.
/// `samples` are the asset's motion_samples, for files whose rest pose is a heap.
/// Throws Error if the spec does not fit the skeleton, or if no hips are found.
void choose_mapping(RigData& rig, const Asset& asset, std::span<const Pose> samples);

/// Once `rig` has its reference pose: a joint at hip height, such as Biped's centre of mass, bobs
/// and tumbles, so the root is the top joint that is well below the hips, or none.
void settle_root(RigData& rig);

}  // namespace understudy
