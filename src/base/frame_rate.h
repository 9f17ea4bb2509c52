#pragma once
#include "understudy/clip.h"

namespace understudy {

/// Frames a second. A file that states fewer has mixed up its rate and the time of one frame.
inline constexpr double kSlowestRate = 1.0;
inline constexpr double kFastestRate = 10'000.0;

/// The rate that a rounded figure stands for: 120.0048 is 120, and 29.97 is 30000/1001.
/// Throws Error unless it lies between 0.001 and 10,000 frames a second.
FrameRate snap_frame_rate(double per_second);

}  // namespace understudy
