#include "formats/common/mesh_check.h"

#include <algorithm>

#include "base/fail.h"

namespace understudy {
namespace {

bool has_sound_weights(const Mesh& mesh, const Skin& skin) {
  const auto& starts = mesh.influence_starts;
  const auto is_joint = [&](int joint) { return joint >= 0 && joint < std::ssize(skin.joints); };
  return starts.size() == mesh.positions.size() + 1 && std::ranges::is_sorted(starts) &&
         starts.back() <= mesh.influences.size() &&
         std::ranges::all_of(mesh.influences, is_joint, &Influence::joint);
}

bool has_sound_shape(const Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  const auto fits_all = [&](const auto& values) { return values.size() == count; };
  const auto is_triangle = [&](const glm::uvec3& t) { return std::max({t.x, t.y, t.z}) < count; };
  const auto is_surface = [&](const Surface& surface) {
    return std::size_t{surface.first_triangle} + surface.triangle_count <= mesh.triangles.size();
  };
  const auto is_morph = [&](const Morph& morph) {
    return morph.vertices.size() == morph.offsets.size() &&
           std::ranges::adjacent_find(morph.vertices, std::greater_equal<>()) ==
               morph.vertices.end() &&
           (morph.vertices.empty() || morph.vertices.back() < count);
  };
  return (mesh.normals.empty() || fits_all(mesh.normals)) &&
         (mesh.colours.empty() || fits_all(mesh.colours)) &&
         std::ranges::all_of(mesh.uvs, fits_all) &&
         std::ranges::all_of(mesh.triangles, is_triangle) &&
         std::ranges::all_of(mesh.surfaces, is_surface) &&
         std::ranges::all_of(mesh.morphs, is_morph);
}

}  // namespace

void check_meshes(const Asset& asset) {
  const auto is_node = [&](int node) { return node >= 0 && node < asset.skeleton.size(); };
  for (const Skin& skin : asset.skins) {
    if (skin.bind.size() != skin.joints.size() || !std::ranges::all_of(skin.joints, is_node)) {
      fail(ErrorKind::Usage, "a skin needs joints of the skeleton, and a bind matrix for each");
    }
  }
  for (const Mesh& mesh : asset.meshes) {
    if (mesh.skin < 0 || mesh.skin >= std::ssize(asset.skins) || !has_sound_shape(mesh) ||
        !has_sound_weights(mesh, asset.skins[mesh.skin])) {
      fail(ErrorKind::Usage, "mesh '{}' has arrays of unlike length or an index out of range",
           mesh.name);
    }
  }
}

}  // namespace understudy
