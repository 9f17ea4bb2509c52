// Inside tests by generalised winding number (Jacobson et al., 2013), with far patches taken as
// dipoles (Barill et al., 2018). Holes, layers and overlapping parts do no harm.
#pragma once
#include <vector>

#include "check/metrics/flesh.h"

namespace understudy::measure {

/// A skinned surface that can be posed and asked about points.
class Solid {
 public:
  /// Triangles are grouped in patches about `patch_size` across. It starts in `standing`.
  Solid(Flesh flesh, const Pose& standing, float patch_size);

  void pose(const Pose& world);

  [[nodiscard]] bool empty() const { return patches_.empty(); }
  [[nodiscard]] const std::vector<glm::vec3>& vertices() const { return vertices_; }
  [[nodiscard]] bool contains(const glm::vec3& point) const;
  /// To the nearest triangle, or `at_most` if none is nearer.
  [[nodiscard]] float distance(const glm::vec3& point, float at_most) const;

 private:
  struct Patch {
    std::vector<glm::uvec3> triangles;
    glm::vec3 centre{0.0F};
    glm::vec3 area{0.0F};  ///< The sum of the normals, each as long as its triangle is large.
    float radius = 0.0F;
  };

  Flesh flesh_;
  std::vector<glm::vec3> vertices_;
  std::vector<Patch> patches_;
};

}  // namespace understudy::measure
