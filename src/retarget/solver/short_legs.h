#pragma once
#include <span>

#include "retarget/plan/limb_pairs.h"

namespace understudy {

/// Stands a body whose legs lack a knee or an ankle. Each leg swings until its end is over the
/// source's scaled foot, and the body then rises until its lowest sole is as high as the source's.
/// It looks at one pose only, so it serves live steps too.
void stand_on_short_legs(const Setup& setup, std::span<const ShortLegPair> legs,
                         const SceneMap& scene, FrameView source, const Frame& target);

/// That last step alone, for after the hips have been moved.
void level_short_legs(const Setup& setup, std::span<const ShortLegPair> legs, const SceneMap& scene,
                      FrameView source, const Frame& target);

}  // namespace understudy
