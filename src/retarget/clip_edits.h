// Changes to a clip that need no knowledge of its skeleton.
#pragma once
#include "core/filters.h"
#include "understudy/clip.h"

namespace understudy {

Clip trimmed(Clip clip, const Span& frames);

/// Takes the jitter out of every track by averaging over `seconds` to either side, in a way that
/// keeps the height of peaks.
Clip smoothed(Clip clip, float seconds);

}  // namespace understudy
