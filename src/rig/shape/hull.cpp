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

std::array<Hull::Slab, Hull::kPlanes / 2> slabs_between(
    const std::array<float, Hull::kPlanes>& extents) {
  std::array<Hull::Slab, Hull::kPlanes / 2> slabs{};
  for (std::size_t i = 0; i < slabs.size(); ++i) {
    // Opposite normals are as far from either end of their list.
    const std::size_t plane = Hull::kPlanes - 1 - i;
    slabs[i] = {kPlaneNormals[plane], (extents[plane] - extents[i]) / 2.0F,
                (extents[plane] + extents[i]) / 2.0F};
  }
  for (int axis = 0; axis < 3; ++axis) {
    std::iter_swap(&slabs[axis], std::ranges::max_element(slabs, {}, [&](const Hull::Slab& slab) {
      return slab.normal[axis];
    }));
  }
  return slabs;
}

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
  slabs_ = slabs_between(extents);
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

}  // namespace understudy
