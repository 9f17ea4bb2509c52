#include "samples/mesh_builder.h"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <optional>

namespace understudy::samples {
namespace {

Colour colour_at(const Part& part, const glm::vec3& point) {
  Colour colour = part.colour;
  for (const Patch& patch : part.patches) {
    if (std::ranges::all_of(patch.bounds,
                            [&](const Field& bound) { return bound(point) < 0.0F; })) {
      colour = patch.colour;
    }
  }
  return colour;
}

glm::vec4 to_linear(std::uint32_t srgb) {
  const glm::vec3 bytes(srgb >> 16U, (srgb >> 8U) & 255U, srgb & 255U);
  return {glm::convertSRGBToLinear(bytes / 255.0F), 1.0F};
}

}  // namespace

void MeshBuilder::add(const Part& part, const Flesh& flesh) {
  Triangles triangles = polygonise(part.shape, part.cell);
  if (part.triangles > 0) simplify(triangles, part.triangles);
  for (const Patch& patch : part.patches) {
    for (const Field& bound : patch.bounds) cut(triangles, bound);
  }

  std::vector<std::optional<unsigned>> placed(triangles.positions.size());
  const auto place = [&](unsigned vertex) {
    if (!placed[vertex]) {
      const glm::vec3& position = triangles.positions[vertex];
      placed[vertex] = static_cast<unsigned>(mesh_.positions.size());
      mesh_.positions.push_back(position);
      mesh_.normals.push_back(normal_at(part.shape, position));
      std::ranges::copy(flesh.influences_at(position), std::back_inserter(mesh_.influences));
      mesh_.influence_starts.push_back(static_cast<std::uint32_t>(mesh_.influences.size()));
    }
    return *placed[vertex];
  };
  for (const glm::uvec3& corners : triangles.corners) {
    const glm::uvec3 t{place(corners.x), place(corners.y), place(corners.z)};
    const std::vector<glm::vec3>& at = mesh_.positions;
    const Colour colour = colour_at(part, (at[t.x] + at[t.y] + at[t.z]) / 3.0F);
    Coat& coat = coats_[colour.name];
    coat.srgb = colour.srgb;
    coat.triangles.push_back(t);
  }
}

Mesh MeshBuilder::finish() && {
  for (const auto& [name, coat] : coats_) {
    mesh_.surfaces.push_back({.material = {std::string(name), to_linear(coat.srgb)},
                              .first_triangle = static_cast<std::uint32_t>(mesh_.triangles.size()),
                              .triangle_count = static_cast<std::uint32_t>(coat.triangles.size())});
    std::ranges::copy(coat.triangles, std::back_inserter(mesh_.triangles));
  }
  return std::move(mesh_);
}

}  // namespace understudy::samples
