#pragma once
#include <glm/mat4x4.hpp>

#include "formats/fbx/scene.h"
#include "understudy/mesh.h"

namespace understudy::fbx {

/// A corner of a polygon. Normals and UVs belong to corners, and weights and shapes to points.
struct Corner {
  std::uint32_t point = 0;
  std::uint32_t polygon = 0;
};

struct Geometry {
  const Object* object = nullptr;
  const Object* model = nullptr;
  glm::dmat4 to_asset{1.0};              ///< For a point that is already in metres.
  Mesh mesh;                             ///< With a vertex for each point.
  std::vector<const Object*> materials;  ///< Of each surface; null where it has none.
  // These two are only for the appearance.
  std::vector<Corner> corners;
  std::vector<glm::uvec3> triangle_corners;  ///< The mesh's triangles, as indices into `corners`.
};

/// The positions, triangles and surfaces of `geometry` as `model` shows it, when the model's
/// node-to-world matrix in the file's space is `world`. Throws Error.
Geometry read_geometry(const Object& geometry, const Object& model, const glm::dmat4& world,
                       const Space& space, bool with_corners, ArrayDecoder& decoder);

}  // namespace understudy::fbx
