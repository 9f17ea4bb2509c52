#pragma once
#include <algorithm>
#include <array>
#include <glm/common.hpp>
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

  /// The distance from the hull's box, which is never more than that from the hull.
  [[nodiscard]] float box_distance(const glm::vec3& point) const {
    const glm::vec3 out = glm::abs(point - centre_) - half_size_;
    return std::max({out.x, out.y, out.z});
  }
  /// Negative inside. Outside it is a little short near corners.
  [[nodiscard]] float distance(const glm::vec3& point) const;
  /// The way out from `point`, which is at `distance`; it turns smoothly from plane to plane.
  [[nodiscard]] glm::vec3 normal(const glm::vec3& point, float distance) const;
  /// Where a ray from the centre leaves the hull.
  [[nodiscard]] glm::vec3 surface_along(const glm::vec3& direction) const;

  /// The cloud's outermost point for each plane.
  [[nodiscard]] const std::array<glm::vec3, kPlanes>& corners() const { return corners_; }

 private:
  /// A number for each pair of opposite planes, padded so that the compiler can take four at once.
  using Slabs = std::array<float, 28>;

  /// How far `point` is from the middle of each pair, along its normal.
  [[nodiscard]] Slabs across(const glm::vec3& point) const;

  std::array<Slabs, 3> normals_{};
  Slabs middles_{};
  Slabs half_widths_{};
  std::array<glm::vec3, kPlanes> corners_{};
  glm::vec3 centre_{0.0F};
  glm::vec3 half_size_{0.0F};
  float radius_ = 0.0F;
};

}  // namespace understudy
