#pragma once
#include <array>
#include <glm/vec3.hpp>
#include <span>

namespace understudy {

/// A convex shape around a cloud of points, bounded by planes of fixed directions.
class Hull {
 public:
  static constexpr int kPlanes = 50;

  Hull() = default;
  /// A few stray points, such as a spike or a strap, are left outside.
  explicit Hull(std::span<const glm::vec3> points);

  [[nodiscard]] const glm::vec3& centre() const { return centre_; }
  [[nodiscard]] const glm::vec3& half_size() const { return half_size_; }
  /// No part of the hull is further than this from its centre.
  [[nodiscard]] float radius() const { return radius_; }

  /// The room between two opposite planes.
  struct Slab {
    glm::vec3 normal{0.0F};
    float middle = 0.0F;
    float half_width = 0.0F;
  };
  /// The hull is what they have in common. The first three lie across X, Y and Z.
  [[nodiscard]] const std::array<Slab, kPlanes / 2>& slabs() const { return slabs_; }
  /// The cloud's outermost point for each plane.
  [[nodiscard]] const std::array<glm::vec3, kPlanes>& corners() const { return corners_; }

 private:
  std::array<Slab, kPlanes / 2> slabs_{};
  std::array<glm::vec3, kPlanes> corners_{};
  glm::vec3 centre_{0.0F};
  glm::vec3 half_size_{0.0F};
  float radius_ = 0.0F;
};

}  // namespace understudy
