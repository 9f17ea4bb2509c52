// What is done to the source before it is retargeted, so that contacts are found and held on the
// motion as it will be played.
#pragma once
#include "retarget/motion.h"
#include "understudy/retargeter.h"

namespace understudy {

/// Sets the edited source, if any setting changes the clip, and the first frame, and adds notes.
/// Throws Error if the clip lacks the frames or the cycle that the settings ask for.
void edit_source(const Setup& setup, const Clip& clip, Retargeted& result);

}  // namespace understudy
