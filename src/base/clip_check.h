#pragma once
#include "understudy/clip.h"

namespace understudy {

/// The first node whose track lacks a finite value for some frame, or kNoNode.
int first_unsound_track(const Clip& clip);

}  // namespace understudy
