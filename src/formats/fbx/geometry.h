#pragma once
#include <glm/mat4x4.hpp>

#include "formats/fbx/scene.h"
#include "understudy/mesh.h"

namespace understudy::fbx {

/// The positions, triangles and surfaces of `geometry` as `model` shows it, when the model's
/// node-to-world matrix in the file's space is `world`. Throws Error.
Mesh read_geometry(const Object& geometry, const Object& model, const glm::dmat4& world,
                   const Space& space, ArrayDecoder& decoder);

}  // namespace understudy::fbx
