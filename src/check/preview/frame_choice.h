#pragma once
#include <vector>

#include "check/figures/performance.h"

namespace understudy::preview {

/// Up to `count` frames, in order, whose poses lie farthest from the usual one and from each other.
std::vector<int> telling_frames(const measure::Performance& body, int count);

}  // namespace understudy::preview
