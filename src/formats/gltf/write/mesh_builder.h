#pragma once
#include "formats/gltf/read/parts.h"

namespace understudy::gltf {

struct MeshPlace {
  glm::dmat4 to_world{1.0};
  /// That of the node's skin. Without one, every vertex follows joint 0 if `carried`, or none.
  std::optional<std::size_t> joint_count;
  bool carried = false;
};

/// Joins the primitives of the mesh at `node`. Its appearance is read if there are `losses`.
/// Throws Error.
Mesh build_mesh(const Value& node, const MeshPlace& place, Accessors& accessors,
                MaterialReader& materials, Losses* losses);

}  // namespace understudy::gltf
