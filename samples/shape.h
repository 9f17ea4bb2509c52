// Smooth solids, described by signed distance, and their triangles.
#pragma once
#include <functional>
#include <glm/vec3.hpp>
#include <vector>

namespace understudy::samples {

/// A tapered capsule; a ball if both ends are at one point. Metres.
struct Blob {
  glm::vec3 from{0.0F};
  glm::vec3 to{0.0F};
  float from_radius = 0.0F;
  float to_radius = 0.0F;
  float blend = 0.0F;       ///< How far it melts into the blobs before it.
  glm::vec3 stretch{1.0F};  ///< Multiplies the radii, along the world's axes.
};

Blob ellipsoid(const glm::vec3& centre, const glm::vec3& radii, float blend = 0.0F);

/// The union of some blobs, cut off at the floor.
using Shape = std::vector<Blob>;

/// A tube along `path`, which takes 0 to 1.
Shape tube(const std::function<glm::vec3(float)>& path, float radius);

/// Negative inside. It is close to the true distance near the surface.
float distance_to(const Shape& shape, const glm::vec3& point);
glm::vec3 normal_at(const Shape& shape, const glm::vec3& point);
/// Where a ray from the point `inside` leaves the shape.
glm::vec3 surface_point(const Shape& shape, glm::vec3 inside, const glm::vec3& direction);

struct Triangles {
  std::vector<glm::vec3> positions;
  std::vector<glm::uvec3> corners;
};

/// An even mesh with edges about `cell` long, by surface nets (Gibson, 1998).
Triangles polygonise(const Shape& shape, float cell);
/// Thins the triangles out to about `count`. Vertices that fall out of use are left in place.
void simplify(Triangles& triangles, std::size_t count);

using Field = std::function<float(const glm::vec3&)>;
/// Splits triangles so that none crosses from where `field` is negative to where it is not.
void cut(Triangles& triangles, const Field& field);

}  // namespace understudy::samples
