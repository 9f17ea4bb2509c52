#include "formats/fbx/geometry.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.h"
#include "core/text.h"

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

/// The corner from which a fan stays inside the polygon: a concave one, if there is any.
std::size_t fan_corner(std::span<const std::uint32_t> corners, const Mesh& mesh) {
  if (corners.size() < 4) return 0;
  const auto turn_at = [&](std::size_t i) {
    const glm::vec3& here = mesh.positions[corners[i]];
    return glm::cross(here - mesh.positions[corners[(i + corners.size() - 1) % corners.size()]],
                      mesh.positions[corners[(i + 1) % corners.size()]] - here);
  };
  glm::vec3 normal(0.0F);
  for (std::size_t i = 0; i < corners.size(); ++i) normal += turn_at(i);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (glm::dot(turn_at(i), normal) < 0.0F) return i;
  }
  return 0;
}

void add_fan(std::span<const std::uint32_t> corners, const Mesh& mesh,
             std::vector<glm::uvec3>& triangles) {
  const std::size_t hub = fan_corner(corners, mesh);
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    triangles.emplace_back(corners[hub], corners[(hub + i) % corners.size()],
                           corners[(hub + i + 1) % corners.size()]);
  }
}

/// The triangles of each material index.
std::map<int, std::vector<glm::uvec3>> triangulate(const Record& geometry, const Mesh& mesh,
                                                   bool mirrored, ArrayDecoder& decoder) {
  const Record& layer = geometry.child("LayerElementMaterial");
  auto materials = decoder.numbers<std::int32_t>(layer.child("Materials"));
  if (materials.empty() || layer.child("MappingInformationType").text() == "AllSame") {
    materials.resize(1);
  }
  std::map<int, std::vector<glm::uvec3>> groups;
  std::vector<std::uint32_t> corners;
  std::size_t polygon = 0;
  for (const auto index : decoder.numbers<std::int32_t>(geometry.child("PolygonVertexIndex"))) {
    // A polygon's last corner is stored with its bits flipped.
    corners.push_back(index < 0 ? ~index : index);
    if (corners.back() >= mesh.positions.size()) fail_mesh(mesh, "uses a point that it lacks");
    if (index >= 0) continue;
    if (mirrored) std::ranges::reverse(corners);
    const int material = materials[std::min(polygon++, materials.size() - 1)];
    if (corners.size() >= 3) add_fan(corners, mesh, groups[std::clamp(material, 0, 0xFFFF)]);
    corners.clear();
  }
  return groups;
}

Surface surface_of(const Object& material) {
  const Properties properties = material.properties();
  Surface surface{.material = to_utf8(material.name)};
  const glm::dvec3 colour =
      properties.vector("DiffuseColor", properties.vector("Diffuse", surface.base_colour));
  if (std::isfinite(glm::dot(colour, colour))) {
    surface.base_colour = glm::vec4(glm::clamp(colour, 0.0, 1.0), 1.0F);
  }
  return surface;
}

}  // namespace

Mesh read_geometry(const Object& geometry, const Object& model, const glm::dmat4& world,
                   const Space& space, ArrayDecoder& decoder) {
  Mesh mesh{.name = to_utf8(model.name)};
  const Record& points = geometry.record->child("Vertices");
  limits::kVertices.check(points.length() / 3);
  const glm::dmat4 to_asset = space.to_asset(world * geometric_transform(model.properties()));
  place_points(decoder.numbers<double>(points), to_asset, space.metres_per_unit, mesh);

  const std::vector<const Object*> materials = model.parts("Material");
  const bool mirrored = glm::determinant(to_asset) < 0.0;
  for (const auto& [material, triangles] : triangulate(*geometry.record, mesh, mirrored, decoder)) {
    Surface surface =
        material < std::ssize(materials) ? surface_of(*materials[material]) : Surface();
    surface.first_triangle = static_cast<std::uint32_t>(mesh.triangles.size());
    surface.triangle_count = static_cast<std::uint32_t>(triangles.size());
    mesh.surfaces.push_back(std::move(surface));
    mesh.triangles.insert(mesh.triangles.end(), triangles.begin(), triangles.end());
  }
  return mesh;
}

}  // namespace understudy::fbx
