// Inverse bind matrices start from the space of the vertices, which glTF never ties to the world:
// it may be Z-up, in centimetres or quantised. This finds where that space lies in the world.
#pragma once
#include <glm/mat4x4.hpp>
#include <optional>
#include <span>

namespace understudy::gltf {

struct BoundJoint {
  glm::dmat4 world;                   ///< In the node pose.
  glm::dmat4 inverse_bind;            ///< Not singular.
  std::optional<glm::dmat4> settled;  ///< Its world bind matrix in a skin placed before.
};

/// The transform from a skin's vertices to the world that makes its bind pose stand as the
/// character does. `joints` has parents first. `usual` holds the frames that exporters use, the
/// likeliest first. Any invertible answer skins alike; only the bind pose depends on it.
glm::dmat4 find_bind_frame(std::span<const BoundJoint> joints, std::span<const glm::dmat4> usual);

bool is_invertible(const glm::dmat4& matrix);

}  // namespace understudy::gltf
