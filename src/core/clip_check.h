#pragma once
#include "understudy/clip.h"

namespace understudy {

/// Throws Error unless `clip` has a track per node of `skeleton`, and finite values for each frame.
void check_clip(const Clip& clip, const Skeleton& skeleton);

}  // namespace understudy
