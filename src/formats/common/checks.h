// What the readers must give, and what the writers must be given.
#pragma once

#include "understudy/asset.h"

namespace understudy {

/// Throws Error (Malformed), naming the node, clip or mesh, unless every number of an asset that
/// has been read is finite, and small enough to compute with.
void check_numbers(const Asset& asset);

/// Throws Error (Usage) unless the arrays and indices of the skins and meshes fit one another.
/// The writers index by them, and an asset made in memory has met no reader's checks.
void check_meshes(const Asset& asset);

}  // namespace understudy
