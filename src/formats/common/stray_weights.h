// Specks of a skin that follow a distant joint, such as the tip of a lock of hair that an automatic
// rigger has bound to the arm. They are drawn out into spikes.
#pragma once
#include <vector>

#include "understudy/asset.h"

namespace understudy {

/// Per vertex; empty if there are none. It reads the positions, triangles and influences.
std::vector<bool> find_strays(const Mesh& mesh);

/// Makes them bare, so that they get their neighbours' weights, and adds a warning.
void unbind_strays(Asset& asset);

}  // namespace understudy
