#pragma once
#include <optional>
#include <vector>

#include "check/metrics/comparison.h"
#include "check/preview/picture.h"
#include "understudy/preview.h"

namespace understudy::preview {

/// A column for each frame, with the source above the result.
/// Throws Error if an option does not fit the clip or the body.
Picture draw_sheet(const measure::Comparison& comparison, const PreviewOptions& options);

/// Up to `count` frames, in order, whose poses lie farthest from the usual one and from each other.
std::vector<int> telling_frames(const measure::Performance& body, int count, bool by_face = false);

}  // namespace understudy::preview
