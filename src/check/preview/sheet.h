#pragma once
#include <optional>
#include <vector>

#include "check/figures/comparison.h"
#include "check/preview/picture.h"

namespace understudy::preview {

struct SheetOptions {
  std::vector<int> frames;     ///< Of the result's clip. None picks the most extreme poses.
  float view_degrees = 30.0F;  ///< 0 is from the front, 90 from the body's left.
  std::optional<Slot> focus;   ///< A joint to show from close by.
};

/// A column for each frame, with the source above the result.
/// Throws Error if an option does not fit the clip or the body.
Picture draw_sheet(const measure::Comparison& comparison, const SheetOptions& options);

}  // namespace understudy::preview
