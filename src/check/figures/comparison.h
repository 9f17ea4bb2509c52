#pragma once
#include <optional>

#include "check/figures/performance.h"

namespace understudy::measure {

/// A result and its source, frame for frame and heading the same way.
struct Comparison {
  Performance result;
  std::optional<Performance> source;
};

/// Leaves out a first frame that is a calibration pose. A source that lasts longer than the result
/// is shifted to where it matches best, which allows for a dropped frame or a trimmed clip.
Comparison line_up(Performance result, const std::optional<Performance>& source);

}  // namespace understudy::measure
