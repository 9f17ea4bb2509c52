#include "formats/fbx/read/geometry.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "formats/fbx/read/materials.h"

namespace understudy::fbx {
namespace {

[[noreturn]] void fail_mesh(const Mesh& mesh, std::string_view cause) {
  fail(ErrorKind::Malformed, "mesh '{}' {}; mend it and export again", shown(mesh.name), cause);
}

/// It moves the mesh, but not the node's children.
glm::dmat4 geometric_transform(const Properties& properties) {
  const Channels channels{.translation = properties.vector("GeometricTranslation", glm::dvec3(0.0)),
                          .rotation = properties.vector("GeometricRotation", glm::dvec3(0.0)),
                          .scaling = properties.vector("GeometricScaling", glm::dvec3(1.0))};
  return Placement().child(Chain(), channels).matrix();
}

void place_points(const std::vector<double>& numbers, const glm::dmat4& to_asset,
                  double metres_per_unit, Mesh& mesh) {
  const glm::dmat4x3 affine(to_asset);
  mesh.positions.resize(numbers.size() / 3);
  const double* number = numbers.data();
  for (glm::vec3& position : mesh.positions) {
    const glm::dvec3 point = glm::dvec3(number[0], number[1], number[2]) * metres_per_unit;
    number += 3;
    position = (affine[0] * point.x + affine[1] * point.y) + (affine[2] * point.z + affine[3]);
    if (!std::isfinite(glm::dot(position, position)))
      fail_mesh(mesh, "has a point that is not finite");
  }
}

/// The polygons of a geometry, as runs of corners.
class Polygons {
 public:
  Polygons(const Record& record, const Mesh& mesh, ArrayDecoder& decoder)
      : indices_(decoder.numbers<std::int32_t>(record.child("PolygonVertexIndex"))) {
    const Record& layer = record.child("LayerElementMaterial");
    materials_ = decoder.numbers<std::int32_t>(layer.child("Materials"));
    if (materials_.empty() || layer.child("MappingInformationType").text() == "AllSame") {
      materials_.resize(1);
    }
    for (std::size_t corner = 0; corner < indices_.size(); ++corner) {
      if (point(corner) >= mesh.positions.size()) fail_mesh(mesh, "uses a point that it lacks");
    }
  }

  /// A polygon's last corner is stored with its bits flipped.
  [[nodiscard]] std::uint32_t point(std::size_t corner) const {
    return indices_[corner] < 0 ? ~indices_[corner] : indices_[corner];
  }

  /// Calls `visit(first_corner, corner_count, material)` for each that has at least three corners.
  template <typename Visit>
  void each(const Visit& visit) const {
    std::uint32_t first = 0;
    std::size_t polygon = 0;
    for (std::uint32_t end = 1; end <= indices_.size(); ++end) {
      if (indices_[end - 1] >= 0) continue;
      const int material = materials_[std::min(polygon++, materials_.size() - 1)];
      if (end - first >= 3) visit(first, end - first, std::clamp(material, 0, 0xFFFF));
      first = end;
    }
  }

  [[nodiscard]] std::vector<Corner> corners() const {
    std::vector<Corner> corners(indices_.size());
    std::uint32_t polygon = 0;
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      corners[corner] = {point(corner), polygon};
      if (indices_[corner] < 0) ++polygon;
    }
    return corners;
  }

 private:
  std::vector<std::int32_t> indices_;
  std::vector<std::int32_t> materials_;
};

/// The first corner of `ring` that can be cut off: it is convex, and no other lies in its triangle.
std::size_t find_ear(const Mesh& mesh, const Polygons& polygons,
                     std::span<const std::uint32_t> ring) {
  const std::size_t count = ring.size();
  const auto at = [&](std::size_t i) { return mesh.positions[polygons.point(ring[i % count])]; };
  glm::vec3 normal(0.0F);
  for (std::size_t i = 1; i + 1 < count; ++i)
    normal += glm::cross(at(i) - at(0), at(i + 1) - at(0));
  const auto turns_left = [&](const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    return glm::dot(glm::cross(b - a, c - a), normal) > 0.0F;
  };
  for (std::size_t i = 1; i <= count; ++i) {
    const glm::vec3 a = at(i - 1);
    const glm::vec3 b = at(i);
    const glm::vec3 c = at(i + 1);
    bool is_ear = turns_left(a, b, c);
    for (std::size_t other = i + 2; is_ear && other + 1 < i + count; ++other) {
      const glm::vec3 p = at(other);
      is_ear = !turns_left(a, b, p) || !turns_left(b, c, p) || turns_left(a, c, p);
    }
    if (is_ear) return i % count;
  }
  return 1;
}

/// Uses `ring` up, and puts its triangles into the mesh from `next` on.
void clip_ears(Mesh& mesh, const Polygons& polygons, std::vector<std::uint32_t>& ring,
               std::uint32_t& next) {
  constexpr std::size_t kMostCorners = 128;  // The search is cubic; larger polygons become fans.
  while (ring.size() > 3 && ring.size() <= kMostCorners) {
    const std::size_t ear = find_ear(mesh, polygons, ring);
    mesh.triangles[next++] = {ring[(ear + ring.size() - 1) % ring.size()], ring[ear],
                              ring[(ear + 1) % ring.size()]};
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(ear));
  }
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
    mesh.triangles[next++] = {ring[0], ring[i], ring[i + 1]};
  }
}

/// Adds a surface for each material in use, and returns the first triangle of each material index.
std::vector<std::uint32_t> lay_out_surfaces(Geometry& geometry, const Polygons& polygons) {
  std::vector<std::uint32_t> counts;
  polygons.each([&](std::uint32_t /*first*/, std::uint32_t corners, std::size_t material) {
    if (material >= counts.size()) counts.resize(material + 1);
    counts[material] += corners - 2;
  });
  const std::vector<const Object*> materials = geometry.model->parts("Material");
  std::vector<std::uint32_t> starts;
  std::uint32_t total = 0;
  for (std::size_t index = 0; index < counts.size(); total += counts[index++]) {
    starts.push_back(total);
    if (counts[index] == 0) continue;
    const Object* const material = index < materials.size() ? materials[index] : nullptr;
    geometry.materials.push_back(material);
    geometry.mesh.surfaces.push_back(
        {material != nullptr ? plain_material(*material) : Material(), total, counts[index]});
  }
  geometry.mesh.triangles.resize(total);
  return starts;
}

/// Gives the mesh its surfaces, and triangles that are made of corners.
void triangulate(Geometry& geometry, const Polygons& polygons) {
  std::vector<std::uint32_t> next = lay_out_surfaces(geometry, polygons);
  const bool mirrored = glm::determinant(geometry.to_asset) < 0.0;
  std::vector<std::uint32_t> ring;
  polygons.each([&](std::uint32_t first, std::uint32_t corners, int material) {
    if (corners == 3 && !mirrored) {
      geometry.mesh.triangles[next[material]++] = {first, first + 1, first + 2};
      return;
    }
    ring.resize(corners);
    for (std::uint32_t i = 0; i < corners; ++i) ring[i] = first + (mirrored ? corners - 1 - i : i);
    clip_ears(geometry.mesh, polygons, ring, next[material]);
  });
}

}  // namespace

Geometry read_geometry(const Object& geometry, const Object& model, const glm::dmat4& world,
                       const Space& space, bool with_corners, ArrayDecoder& decoder) {
  Geometry read{.object = &geometry,
                .model = &model,
                .to_asset = space.to_asset(world * geometric_transform(model.properties())),
                .mesh = {.name = to_utf8(model.name)}};
  Mesh& mesh = read.mesh;
  const Record& points = geometry.record->child("Vertices");
  limits::kVertices.check(points.length() / 3);
  place_points(decoder.numbers<double>(points), read.to_asset, space.metres_per_unit, mesh);

  const Polygons polygons(*geometry.record, mesh, decoder);
  triangulate(read, polygons);
  if (with_corners) {
    read.corners = polygons.corners();
    read.triangle_corners = mesh.triangles;
  }
  for (glm::uvec3& t : mesh.triangles) {
    t = {polygons.point(t.x), polygons.point(t.y), polygons.point(t.z)};
  }
  return read;
}

}  // namespace understudy::fbx
