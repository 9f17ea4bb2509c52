// Shares the frames of a long clip out as tasks.
#pragma once

#include "math/filters.h"
#include "understudy/retargeter.h"

namespace understudy {

/// A whole number of blocks, and a few milliseconds of work for the slower ops.
inline constexpr int kStretchFrames = 512;

inline void each_task(int count, const Scheduler& scheduler, const std::function<void(int)>& work) {
  if (scheduler) return scheduler(count, work);
  for (int task = 0; task < count; ++task) work(task);
}

/// Calls `work` once for each stretch. They are the same with any scheduler, and so is the result.
inline void each_stretch(int frame_count, const Scheduler& scheduler,
                         const std::function<void(Span)>& work) {
  each_task((frame_count + kStretchFrames - 1) / kStretchFrames, scheduler, [&](int stretch) {
    const int first = stretch * kStretchFrames;
    work({first, std::min(first + kStretchFrames, frame_count) - 1});
  });
}

}  // namespace understudy
