#pragma once
#include <vector>

#include "check/metrics/performance.h"

namespace understudy::preview {

/// Coloured triangles in world space.
struct Model {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;  ///< One per position, of any length.
  std::vector<glm::uvec3> triangles;
  std::vector<glm::vec3> colours;  ///< One per triangle.
  float marked_below = -0.01F;     ///< What is lower counts as in the floor.
};

/// The skinned meshes at `frame`, or a solid stick figure if there are none. A body whose materials
/// have no colour of their own, as when that is all in textures, is given `tint`.
Model pose_model(const measure::Performance& body, int frame, const glm::vec3& tint);

/// Red for the left, blue for the right.
glm::vec3 side_colour(Side side);

}  // namespace understudy::preview
