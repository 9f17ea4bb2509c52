#pragma once
#include "understudy/clip.h"

namespace understudy {

/// The first node whose track lacks a finite value for some frame, or kNoNode.
int first_unsound_track(const Clip& clip);

/// Throws Error unless `clip` has a track per node of `skeleton`, and finite values for each frame.
void check_clip(const Clip& clip, const Skeleton& skeleton);

}  // namespace understudy
