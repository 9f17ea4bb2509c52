#pragma once
#include <optional>

#include "check/metrics/performance.h"

namespace understudy::measure {

/// A result and its source, frame for frame and heading the same way.
struct Comparison {
  Performance result;
  std::optional<Performance> source;
  /// The source before its ends were bent into a loop, if they were.
  std::optional<Performance> unclosed;
  bool in_fixed_scene = false;
};

/// Leaves out a first frame that is a calibration pose. A source that lasts longer than the result
/// is shifted to where it matches best, which allows for a dropped frame or a trimmed clip.
/// Throws Error if a clip is not on its skeleton.
Comparison line_up(const Playback& played, const std::optional<Playback>& source);

Assessment assess(const Comparison& comparison, const CheckOptions& options);

}  // namespace understudy::measure
