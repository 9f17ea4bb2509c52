#include "formats/fbx/geometry.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.h"
#include "core/text.h"
#include "formats/fbx/materials.h"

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
  mesh.positions.reserve(numbers.size() / 3);
  for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) {
    const glm::dvec3 point(numbers[i], numbers[i + 1], numbers[i + 2]);
    const glm::vec3 placed(to_asset * glm::dvec4(point * metres_per_unit, 1.0));
    if (!std::isfinite(glm::dot(placed, placed))) fail_mesh(mesh, "has a point that is not finite");
    mesh.positions.push_back(placed);
  }
}

/// The first corner of `ring` that can be cut off: it is convex, and no other lies in its triangle.
std::size_t find_ear(const Geometry& geometry, std::span<const std::uint32_t> ring) {
  const std::size_t count = ring.size();
  const auto at = [&](std::size_t i) {
    return geometry.mesh.positions[geometry.corners[ring[i % count]].point];
  };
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

/// Uses `ring` up.
void clip_ears(const Geometry& geometry, std::vector<std::uint32_t>& ring,
               std::vector<glm::uvec3>& triangles) {
  constexpr std::size_t kMostCorners = 128;  // The search is cubic; larger polygons become fans.
  while (ring.size() > 3 && ring.size() <= kMostCorners) {
    const std::size_t ear = find_ear(geometry, ring);
    triangles.emplace_back(ring[(ear + ring.size() - 1) % ring.size()], ring[ear],
                           ring[(ear + 1) % ring.size()]);
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(ear));
  }
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
    triangles.emplace_back(ring[0], ring[i], ring[i + 1]);
  }
}

/// Fills the corners, and returns the triangles of each material index.
std::map<int, std::vector<glm::uvec3>> triangulate(Geometry& geometry, ArrayDecoder& decoder) {
  const Record& record = *geometry.object->record;
  const Record& layer = record.child("LayerElementMaterial");
  auto materials = decoder.numbers<std::int32_t>(layer.child("Materials"));
  if (materials.empty() || layer.child("MappingInformationType").text() == "AllSame") {
    materials.resize(1);
  }
  const bool mirrored = glm::determinant(geometry.to_asset) < 0.0;
  std::map<int, std::vector<glm::uvec3>> groups;
  std::vector<std::uint32_t> ring;
  std::uint32_t polygon = 0;
  for (const auto index : decoder.numbers<std::int32_t>(record.child("PolygonVertexIndex"))) {
    // A polygon's last corner is stored with its bits flipped.
    const std::uint32_t point = index < 0 ? ~index : index;
    if (point >= geometry.mesh.positions.size()) {
      fail_mesh(geometry.mesh, "uses a point that it lacks");
    }
    ring.push_back(static_cast<std::uint32_t>(geometry.corners.size()));
    geometry.corners.push_back({point, polygon});
    if (index >= 0) continue;
    if (mirrored) std::ranges::reverse(ring);
    const int material = materials[std::min<std::size_t>(polygon++, materials.size() - 1)];
    if (ring.size() >= 3) clip_ears(geometry, ring, groups[std::clamp(material, 0, 0xFFFF)]);
    ring.clear();
  }
  return groups;
}

}  // namespace

Geometry read_geometry(const Object& geometry, const Object& model, const glm::dmat4& world,
                       const Space& space, ArrayDecoder& decoder) {
  Geometry read{.object = &geometry,
                .model = &model,
                .to_asset = space.to_asset(world * geometric_transform(model.properties())),
                .mesh = {.name = to_utf8(model.name)}};
  Mesh& mesh = read.mesh;
  const Record& points = geometry.record->child("Vertices");
  limits::kVertices.check(points.length() / 3);
  place_points(decoder.numbers<double>(points), read.to_asset, space.metres_per_unit, mesh);

  const std::vector<const Object*> materials = model.parts("Material");
  for (const auto& [index, triangles] : triangulate(read, decoder)) {
    const Object* const material = index < std::ssize(materials) ? materials[index] : nullptr;
    read.materials.push_back(material);
    mesh.surfaces.push_back({material != nullptr ? plain_material(*material) : Material(),
                             static_cast<std::uint32_t>(mesh.triangles.size()),
                             static_cast<std::uint32_t>(triangles.size())});
    for (const glm::uvec3& t : triangles) {
      read.triangle_corners.push_back(t);
      mesh.triangles.emplace_back(read.corners[t.x].point, read.corners[t.y].point,
                                  read.corners[t.z].point);
    }
  }
  return read;
}

}  // namespace understudy::fbx
