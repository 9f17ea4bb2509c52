#include "check/metrics/solid.h"

#include <algorithm>
#include <array>
#include <map>

#include "math/math.h"

namespace understudy::measure {
namespace {

/// Of a triangle seen from the origin (Van Oosterom and Strackee, 1983).
float solid_angle(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
  const float la = glm::length(a);
  const float lb = glm::length(b);
  const float lc = glm::length(c);
  return 2.0F * std::atan2(glm::dot(a, glm::cross(b, c)), (la * lb * lc) + (glm::dot(a, b) * lc) +
                                                              (glm::dot(b, c) * la) +
                                                              (glm::dot(c, a) * lb));
}

float origin_to_edge(const glm::vec3& a, const glm::vec3& b) {
  const glm::vec3 edge = b - a;
  const float along = -glm::dot(a, edge) / std::max(glm::dot(edge, edge), 1e-20F);
  return glm::length(a + edge * std::clamp(along, 0.0F, 1.0F));
}

float origin_to_triangle(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
  const glm::vec3 normal = glm::cross(b - a, c - a);
  const bool over_face = glm::dot(glm::cross(a, b), normal) > 0.0F &&
                         glm::dot(glm::cross(b, c), normal) > 0.0F &&
                         glm::dot(glm::cross(c, a), normal) > 0.0F;
  if (over_face) return std::abs(glm::dot(a, normal)) / glm::length(normal);
  return std::min({origin_to_edge(a, b), origin_to_edge(b, c), origin_to_edge(c, a)});
}

}  // namespace

Solid::Solid(Flesh flesh, const Pose& standing, float patch_size)
    : flesh_(std::move(flesh)), vertices_(flesh_.posed(standing)) {
  std::map<std::array<float, 3>, Patch> cubes;
  for (const glm::uvec3& triangle : flesh_.mesh.triangles) {
    const glm::vec3 cube = glm::floor(vertices_[triangle.x] / patch_size);
    cubes[{cube.x, cube.y, cube.z}].triangles.push_back(triangle);
  }
  for (auto& [cube, patch] : cubes) patches_.push_back(std::move(patch));
  pose(standing);
}

void Solid::pose(const Pose& world) {
  vertices_ = flesh_.posed(world);
  for (Patch& patch : patches_) {
    glm::vec3 moment(0.0F);
    float total = 0.0F;
    patch.area = glm::vec3(0.0F);
    for (const glm::uvec3& t : patch.triangles) {
      const glm::vec3& a = vertices_[t.x];
      const glm::vec3 area = 0.5F * glm::cross(vertices_[t.y] - a, vertices_[t.z] - a);
      const float weight = glm::length(area) + 1e-12F;
      patch.area += area;
      moment += weight * (a + vertices_[t.y] + vertices_[t.z]);
      total += 3.0F * weight;
    }
    patch.centre = moment / total;
    patch.radius = 0.0F;
    for (const glm::uvec3& t : patch.triangles) {
      for (const unsigned corner : {t.x, t.y, t.z}) {
        patch.radius = std::max(patch.radius, glm::distance(vertices_[corner], patch.centre));
      }
    }
  }
}

bool Solid::contains(const glm::vec3& point) const {
  constexpr float kFar = 1.6F;  // Patch radii.
  float angle = 0.0F;
  for (const Patch& patch : patches_) {
    const glm::vec3 away = patch.centre - point;
    if (const float length = glm::length(away); length > kFar * patch.radius) {
      angle += glm::dot(away, patch.area) / (length * length * length);
      continue;
    }
    for (const glm::uvec3& t : patch.triangles) {
      angle += solid_angle(vertices_[t.x] - point, vertices_[t.y] - point, vertices_[t.z] - point);
    }
  }
  // Half a winding either way round, as a mirrored mesh is inside out.
  return std::abs(angle) > 2.0F * kPi;
}

float Solid::distance(const glm::vec3& point, float at_most) const {
  float nearest = at_most;
  for (const Patch& patch : patches_) {
    nearest = std::min(nearest, glm::distance(vertices_[patch.triangles[0].x], point));
  }
  for (const Patch& patch : patches_) {
    if (glm::distance(patch.centre, point) - patch.radius >= nearest) continue;
    for (const glm::uvec3& t : patch.triangles) {
      nearest = std::min(nearest, origin_to_triangle(vertices_[t.x] - point, vertices_[t.y] - point,
                                                     vertices_[t.z] - point));
    }
  }
  return nearest;
}

}  // namespace understudy::measure
