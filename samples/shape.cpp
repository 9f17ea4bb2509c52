#include "samples/shape.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "math/math.h"

namespace understudy::samples {
namespace {

constexpr float kFar = std::numeric_limits<float>::max();
constexpr float kSoleRounding = 0.008F;

float smooth_min(float a, float b, float blend) {
  const float overlap = blend - std::abs(a - b);
  return std::min(a, b) - (overlap > 0.0F ? 0.25F * overlap * overlap / blend : 0.0F);
}

float distance_to_blob(const Blob& blob, const glm::vec3& point) {
  const glm::vec3 axis = (blob.to - blob.from) / blob.stretch;
  const glm::vec3 offset = (point - blob.from) / blob.stretch;
  const float along =
      std::clamp(glm::dot(offset, axis) / (glm::dot(axis, axis) + 1e-12F), 0.0F, 1.0F);
  const glm::vec3 outward = offset - along * axis;
  const float length = glm::length(outward);
  const float slope = glm::length(unit_or(outward, kUp) / blob.stretch);
  return (length - glm::mix(blob.from_radius, blob.to_radius, along)) / slope;
}

/// Distances to a shape at the points of a lattice that surrounds it.
class Lattice {
 public:
  Lattice(const Shape& shape, float cell) : cell_(cell) {
    glm::vec3 low(kFar);
    glm::vec3 high(-kFar);
    for (const Blob& blob : shape) {
      const glm::vec3 reach = blob.stretch * std::max(blob.from_radius, blob.to_radius) +
                              (0.5F * blob.blend) + (1.5F * cell);
      low = glm::min(low, glm::min(blob.from, blob.to) - reach);
      high = glm::max(high, glm::max(blob.from, blob.to) + reach);
    }
    size_ = glm::ivec3((high - low) / cell) + 2;
    origin_ = 0.5F * (low + high - glm::vec3(size_ - 1) * cell);
    distances_.resize(count());
    // Far from the surface only the sign matters, and it holds for some steps along a row.
    for (int index = 0; index < count();) {
      const float distance = distance_to(shape, position(index));
      const int steps = std::clamp(static_cast<int>(0.5F * std::abs(distance) / cell), 1,
                                   size_.x - (index % size_.x));
      std::fill_n(distances_.begin() + index, steps, distance);
      index += steps;
    }
  }

  [[nodiscard]] int count() const { return size_.x * size_.y * size_.z; }
  /// What the index grows by along each axis.
  [[nodiscard]] glm::ivec3 strides() const { return {1, size_.x, size_.x * size_.y}; }
  [[nodiscard]] float distance(int index) const { return distances_[index]; }
  [[nodiscard]] glm::vec3 position(int index) const {
    return origin_ + cell_ * glm::vec3((index / strides()) % size_);
  }

 private:
  float cell_;
  glm::vec3 origin_{};
  glm::ivec3 size_{};
  std::vector<float> distances_;
};

}  // namespace

Blob ellipsoid(const glm::vec3& centre, const glm::vec3& radii, float blend) {
  return {centre, centre, radii.x, radii.x, blend, radii / radii.x};
}

Shape tube(const std::function<glm::vec3(float)>& path, float radius) {
  constexpr int kPieces = 20;
  Shape shape;
  for (int piece = 0; piece < kPieces; ++piece) {
    const float start = static_cast<float>(piece) / kPieces;
    shape.push_back({path(start), path(start + (1.0F / kPieces)), radius, radius});
  }
  return shape;
}

float distance_to(const Shape& shape, const glm::vec3& point) {
  float distance = kFar;
  for (const Blob& blob : shape) {
    distance = smooth_min(distance, distance_to_blob(blob, point), blob.blend);
  }
  return -smooth_min(-distance, point.y, kSoleRounding);
}

glm::vec3 normal_at(const Shape& shape, const glm::vec3& point) {
  constexpr float kStep = 5e-4F;
  glm::vec3 slope(0.0F);
  for (const glm::vec3& corner :
       {glm::vec3(1, 1, 1), glm::vec3(1, -1, -1), glm::vec3(-1, 1, -1), glm::vec3(-1, -1, 1)}) {
    slope += corner * distance_to(shape, point + kStep * corner);
  }
  return unit_or(slope, kUp);
}

glm::vec3 surface_point(const Shape& shape, glm::vec3 inside, const glm::vec3& direction) {
  for (int step = 0; step < 16; ++step) inside -= 0.8F * distance_to(shape, inside) * direction;
  return inside;
}

Triangles polygonise(const Shape& shape, float cell) {
  const Lattice lattice(shape, cell);
  const glm::ivec3 strides = lattice.strides();
  Triangles triangles;
  std::map<int, unsigned> vertex_of_cell;
  std::vector<glm::vec4> crossings;  // For each vertex, their sum and their count.
  const auto join = [&](int lattice_cell, const glm::vec3& crossing) {
    const auto [entry, is_new] = vertex_of_cell.try_emplace(lattice_cell, crossings.size());
    if (is_new) crossings.emplace_back(0.0F);
    crossings[entry->second] += glm::vec4(crossing, 1.0F);
    return entry->second;
  };
  // A lattice edge that crosses the surface gives a quad between the four cells around it.
  for (int index = 0; index + strides.z < lattice.count(); ++index) {
    for (int axis = 0; axis < 3; ++axis) {
      const int next = index + strides[axis];
      const float here = lattice.distance(index);
      if ((here < 0.0F) == (lattice.distance(next) < 0.0F)) continue;
      const glm::vec3 crossing = glm::mix(lattice.position(index), lattice.position(next),
                                          here / (here - lattice.distance(next)));
      const int u = strides[(axis + 1) % 3];
      const int v = strides[(axis + 2) % 3];
      std::array quad{join(index, crossing), join(index - u, crossing),
                      join(index - u - v, crossing), join(index - v, crossing)};
      if (here >= 0.0F) std::swap(quad[1], quad[3]);
      triangles.corners.emplace_back(quad[0], quad[1], quad[2]);
      triangles.corners.emplace_back(quad[0], quad[2], quad[3]);
    }
  }
  for (const glm::vec4& sum : crossings) {
    const glm::vec3 mean = glm::vec3(sum) / sum.w;
    glm::vec3 position = mean - distance_to(shape, mean) * normal_at(shape, mean);
    position.y = std::max(position.y, 0.0F);
    triangles.positions.push_back(position);
  }
  return triangles;
}

void simplify(Triangles& triangles, std::size_t count) {
  std::vector<glm::uvec3> kept(triangles.corners.size());
  const std::size_t indices =
      meshopt_simplify(&kept[0].x, &triangles.corners[0].x, 3 * kept.size(),
                       &triangles.positions[0].x, triangles.positions.size(), sizeof(glm::vec3),
                       3 * std::min(count, kept.size()), 1.0F, 0, nullptr);
  kept.resize(indices / 3);
  triangles.corners = std::move(kept);
}

void cut(Triangles& triangles, const Field& field) {
  std::vector<glm::vec3>& positions = triangles.positions;
  std::vector<float> values(positions.size());
  std::ranges::transform(positions, values.begin(), field);
  std::map<std::pair<unsigned, unsigned>, unsigned> vertex_on_edge;
  const auto crossing = [&](unsigned a, unsigned b) {
    const auto [entry, is_new] = vertex_on_edge.try_emplace(std::minmax(a, b), positions.size());
    // Kept off the ends, where it would make a triangle of no area.
    const float share = std::clamp(values[a] / (values[a] - values[b]), 0.02F, 0.98F);
    if (is_new) positions.push_back(glm::mix(positions[a], positions[b], share));
    return entry->second;
  };
  const auto agree = [&](unsigned a, unsigned b) { return (values[a] < 0) == (values[b] < 0); };
  std::vector<glm::uvec3> pieces;
  for (glm::uvec3 t : triangles.corners) {
    if (agree(t.x, t.y) && agree(t.y, t.z)) {
      pieces.push_back(t);
      continue;
    }
    while (!agree(t.y, t.z)) t = {t.y, t.z, t.x};
    const unsigned on_xy = crossing(t.x, t.y);
    const unsigned on_xz = crossing(t.x, t.z);
    pieces.insert(pieces.end(), {{t.x, on_xy, on_xz}, {on_xy, t.y, t.z}, {on_xy, t.z, on_xz}});
  }
  triangles.corners = std::move(pieces);
}

}  // namespace understudy::samples
