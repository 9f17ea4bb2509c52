#pragma once
#include "understudy/asset.h"

namespace understudy {

/// Throws Error (Malformed), naming the node, clip or mesh, unless every number of an asset that
/// has been read is finite, and small enough to compute with.
void check_numbers(const Asset& asset);

}  // namespace understudy
