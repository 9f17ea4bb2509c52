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

  /// Negative inside. Outside it is a little short near corners.
  [[nodiscard]] float distance(const glm::vec3& point) const;
  /// The way out from `point`; it turns smoothly from one plane to the next.
  [[nodiscard]] glm::vec3 normal(const glm::vec3& point) const;
  /// Where a ray from the centre leaves the hull.
  [[nodiscard]] glm::vec3 surface_along(const glm::vec3& direction) const;
  /// The cloud's outermost point in a direction.
  [[nodiscard]] const glm::vec3& furthest(const glm::vec3& direction) const;

 private:
  [[nodiscard]] std::array<float, kPlanes> plane_distances(const glm::vec3& point) const;

  std::array<float, kPlanes> extents_{};
  std::array<glm::vec3, kPlanes> corners_{};
  glm::vec3 centre_{0.0F};
  glm::vec3 half_size_{0.0F};
  float radius_ = 0.0F;
};

}  // namespace understudy
