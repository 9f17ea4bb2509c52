#pragma once
#include "understudy/asset.h"

namespace understudy {

/// Throws Error (Usage) unless the arrays and indices of the skins and meshes fit one another.
/// The writers index by them, and an asset made in memory has met no reader's checks.
void check_meshes(const Asset& asset);

}  // namespace understudy
