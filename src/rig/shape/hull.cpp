#include "rig/shape/hull.h"

#include <algorithm>
#include <vector>

#include "math/math.h"

namespace understudy {
namespace {

/// The directions of a cube's faces, edges and corners, and those between faces and edges.
std::array<glm::vec3, Hull::kPlanes> make_plane_normals() {
  std::array<glm::vec3, Hull::kPlanes> normals{};
  std::size_t count = 0;
  for (int cell = 0; cell < 125; ++cell) {
    const glm::ivec3 step((cell % 5) - 2, (cell / 5 % 5) - 2, (cell / 25) - 2);
    const int squared = (step.x * step.x) + (step.y * step.y) + (step.z * step.z);
    if ((squared >= 1 && squared <= 3) || squared == 5) {
      normals[count++] = glm::normalize(glm::vec3(step));
    }
  }
  return normals;
}

const std::array<glm::vec3, Hull::kPlanes> kPlaneNormals = make_plane_normals();

}  // namespace

Hull::Hull(std::span<const glm::vec3> points) {
  const auto strays = static_cast<std::ptrdiff_t>(points.size() / 250);
  std::array<float, kPlanes> extents{};
  std::vector<std::pair<float, int>> outermost(strays + 1);
  for (int plane = 0; plane < kPlanes; ++plane) {
    std::ranges::fill(outermost, std::pair{-INFINITY, 0});
    for (int i = 0; i < std::ssize(points); ++i) {
      const float extent = glm::dot(points[i], kPlaneNormals[plane]);
      if (extent <= outermost[0].first) continue;
      outermost[0] = {extent, i};
      std::iter_swap(outermost.begin(), std::ranges::min_element(outermost));
    }
    extents[plane] = outermost[0].first;
    corners_[plane] = points[outermost[0].second];
  }
  half_widths_.fill(INFINITY);
  for (int slab = 0; slab < kPlanes / 2; ++slab) {
    // Opposite normals are as far from either end of their list.
    const int plane = kPlanes - 1 - slab;
    for (int axis = 0; axis < 3; ++axis) normals_[axis][slab] = kPlaneNormals[plane][axis];
    middles_[slab] = (extents[plane] - extents[slab]) / 2.0F;
    half_widths_[slab] = (extents[plane] + extents[slab]) / 2.0F;
  }
  glm::vec3 low = corners_[0];
  glm::vec3 high = corners_[0];
  for (const glm::vec3& corner : corners_) {
    low = glm::min(low, corner);
    high = glm::max(high, corner);
  }
  centre_ = (low + high) / 2.0F;
  half_size_ = (high - low) / 2.0F;
  for (const glm::vec3& corner : corners_) {
    radius_ = std::max(radius_, 1.1F * glm::distance(corner, centre_));
  }
}

inline Hull::Slabs Hull::across(const glm::vec3& point) const {
  Slabs offsets;
  for (std::size_t slab = 0; slab < offsets.size(); ++slab) {
    offsets[slab] = (normals_[0][slab] * point.x) + (normals_[1][slab] * point.y) +
                    (normals_[2][slab] * point.z) - middles_[slab];
  }
  return offsets;
}

float Hull::distance(const glm::vec3& point) const {
  const Slabs offsets = across(point);
  std::array<float, 4> most{-INFINITY, -INFINITY, -INFINITY, -INFINITY};
  for (std::size_t slab = 0; slab < offsets.size(); slab += 4) {
    for (std::size_t i = 0; i < 4; ++i)
      most[i] = std::max(most[i], std::abs(offsets[slab + i]) - half_widths_[slab + i]);
  }
  return std::ranges::max(most);
}

glm::vec3 Hull::normal(const glm::vec3& point, float distance) const {
  constexpr float kRounding = 0.08F;  // Of the radius: planes this near to the furthest count too.
  const float least = distance - (kRounding * radius_);
  const float unit = 1.0F / radius_;
  Slabs shares = across(point);
  for (std::size_t slab = 0; slab < shares.size(); ++slab) {
    const float beyond = unit * std::max(std::abs(shares[slab]) - half_widths_[slab] - least, 0.0F);
    shares[slab] = std::copysign(beyond * beyond, shares[slab]);
  }
  glm::vec3 sum;
  for (int axis = 0; axis < 3; ++axis) {
    std::array<float, 4> sums{};
    for (std::size_t slab = 0; slab < shares.size(); slab += 4) {
      for (std::size_t i = 0; i < 4; ++i) sums[i] += normals_[axis][slab + i] * shares[slab + i];
    }
    sum[axis] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  return unit_or(sum, kForward);
}

glm::vec3 Hull::surface_along(const glm::vec3& direction) const {
  const glm::vec3 unit = unit_or(direction, kForward);
  const Slabs from = across(centre_);
  const Slabs to = across(centre_ + (unit * radius_));
  float share = 1.0F;
  for (std::size_t slab = 0; slab < from.size(); ++slab) {
    if (std::abs(to[slab]) <= half_widths_[slab]) continue;
    const float wall = std::copysign(half_widths_[slab], to[slab]);
    share = std::min(share, (wall - from[slab]) / (to[slab] - from[slab]));
  }
  return centre_ + (unit * (radius_ * std::max(share, 0.0F)));
}

}  // namespace understudy
