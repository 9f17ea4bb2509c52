#pragma once
#include <vector>

#include "check/metrics/performance.h"
#include "check/preview/looks.h"

namespace understudy::preview {

/// Coloured triangles in world space.
struct Model {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;  ///< One per position, of any length.
  std::vector<glm::uvec3> triangles;
  std::vector<glm::vec3> colours;  ///< One per triangle.
  std::vector<glm::vec2> uvs;      ///< One per position, or none.
  struct Paint {
    const Pixels* map = nullptr;
    bool has_holes = false;
  };
  std::vector<Paint> paints;    ///< One per triangle, or none.
  float marked_below = -0.01F;  ///< What is lower counts as in the floor.

  /// The colour map at a point of a triangle, given by the weights of its corners.
  [[nodiscard]] glm::vec4 paint_at(int triangle, const glm::vec3& weights) const;
};

/// The skinned meshes at `frame`, or a solid stick figure if there are none. A body whose materials
/// have no colour of their own, as when that is all in textures, is given `tint`.
Model pose_model(const measure::Performance& body, const Looks& looks, int frame,
                 const glm::vec3& tint);

/// Red for the left, blue for the right.
glm::vec3 side_colour(Side side);

}  // namespace understudy::preview
