#pragma once
#include "formats/gltf/accessors.h"
#include "formats/gltf/nodes.h"

namespace understudy::gltf {

/// Fills `asset`'s takes and, if `with_clips`, samples those that have keys into its clips.
void read_animations(const Value& root, const NodeTree& tree, Accessors& accessors, bool with_clips,
                     Asset& asset);

}  // namespace understudy::gltf
