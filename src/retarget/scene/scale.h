// How large the target is beside the source, and where the one's scene lies in the other's.
#pragma once
#include "retarget/plan/pairing.h"

namespace understudy {

/// The target's size over the source's, as the files have them. A clip's bones may be longer or
/// shorter than those of its file's rest pose, so `legs_in_clip` counts if it is above zero.
float body_ratio(const Setup& setup, const Pairing& pairing, float legs_in_clip);

SceneMap map_scene(const Setup& setup, float ratio);

/// Sets the scale and the scene by `motion.source`.
void measure_scale(const Setup& setup, const Pairing& pairing, Motion& motion);

}  // namespace understudy
