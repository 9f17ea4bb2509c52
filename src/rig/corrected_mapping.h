// The automatic mapping, with the file's own table and the user's corrections laid over it.
#pragma once
#include <span>

#include "understudy/rig.h"

namespace understudy {

/// `samples` are the asset's motion_samples, for files whose rest pose is a heap.
/// Throws Error if `spec` does not fit the skeleton, or if no hips are found.
Mapping corrected_mapping(const Asset& asset, const RigSpec& spec, std::span<const Pose> samples);

}  // namespace understudy
