#include "rig/hull.h"

#include <algorithm>
#include <vector>

#include "core/math.h"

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
  std::vector<std::pair<float, int>> outermost(strays + 1);
  for (int plane = 0; plane < kPlanes; ++plane) {
    std::ranges::fill(outermost, std::pair{-INFINITY, 0});
    for (int i = 0; i < std::ssize(points); ++i) {
      const float extent = glm::dot(points[i], kPlaneNormals[plane]);
      if (extent <= outermost[0].first) continue;
      outermost[0] = {extent, i};
      std::iter_swap(outermost.begin(), std::ranges::min_element(outermost));
    }
    extents_[plane] = outermost[0].first;
    corners_[plane] = points[outermost[0].second];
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

std::array<float, Hull::kPlanes> Hull::plane_distances(const glm::vec3& point) const {
  std::array<float, kPlanes> distances{};
  for (int plane = 0; plane < kPlanes; ++plane) {
    distances[plane] = glm::dot(point, kPlaneNormals[plane]) - extents_[plane];
  }
  return distances;
}

float Hull::distance(const glm::vec3& point) const {
  return std::ranges::max(plane_distances(point));
}

glm::vec3 Hull::normal(const glm::vec3& point) const {
  const std::array<float, kPlanes> distances = plane_distances(point);
  const float least = std::ranges::max(distances) - (0.08F * radius_);
  glm::vec3 sum(0.0F);
  for (int plane = 0; plane < kPlanes; ++plane) {
    const float share = std::max(distances[plane] - least, 0.0F) / radius_;
    sum += kPlaneNormals[plane] * (share * share);
  }
  return unit_or(sum, kForward);
}

glm::vec3 Hull::surface_along(const glm::vec3& direction) const {
  const glm::vec3 unit = unit_or(direction, kForward);
  const std::array<float, kPlanes> distances = plane_distances(centre_);
  float length = radius_;
  for (int plane = 0; plane < kPlanes; ++plane) {
    const float closing = glm::dot(unit, kPlaneNormals[plane]);
    if (closing > 1e-3F) length = std::min(length, -distances[plane] / closing);
  }
  return centre_ + unit * std::max(length, 0.0F);
}

const glm::vec3& Hull::furthest(const glm::vec3& direction) const {
  return *std::ranges::max_element(
      corners_, {}, [&](const glm::vec3& corner) { return glm::dot(corner, direction); });
}

}  // namespace understudy
