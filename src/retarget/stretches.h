// Shares the frames of a long clip among threads.
#pragma once
#include <functional>

#include "math/filters.h"

namespace understudy {

/// A whole number of blocks, and a few milliseconds of work for the slower ops.
inline constexpr int kStretchFrames = 512;

/// Calls `work` once for each stretch, on up to `threads` threads. The stretches are the same
/// for any number of threads, and so is the result.
void each_stretch(int frame_count, int threads, const std::function<void(Span)>& work);

/// Likewise for each of `count` tasks.
void each_task(int count, int threads, const std::function<void(int)>& work);

}  // namespace understudy
