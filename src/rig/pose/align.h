// Puts every biped into one T-pose, so that any two rigs line up without knowing each other.
#pragma once
#include <span>

#include "rig/anatomy.h"
#include "rig/rig_data.h"

namespace understudy {

/// The axis about which `limb` bends in the T-pose: elbows bend forward and knees back.
glm::vec3 aligned_hinge(const Limb& limb);

/// `rig.reference` with arms out, palms down, fingers straight, legs down and feet forward. Trunk,
/// shoulders and the tilt of the feet are anatomy, and stay. `samples` of the motion, if any, show
/// how elbows and knees bend where the reference pose does not.
Pose align(const RigData& rig, std::span<const Pose> samples);

}  // namespace understudy
