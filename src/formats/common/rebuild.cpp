#include "formats/common/rebuild.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "base/fail.h"
#include "base/text.h"
#include "formats/common/checks.h"
#include "math/math.h"

namespace understudy {
namespace {

void name_distinctly(Rebuilt& rebuilt, WriteReport& report) {
  UniqueNames names;
  std::vector<std::string> renamed;
  for (Node& node : rebuilt.skeleton.nodes) {
    const std::string name = names.take(node.name.empty() ? "joint" : node.name);
    if (name != node.name) renamed.push_back(node.name = name);
  }
  for (Mesh& mesh : rebuilt.meshes) mesh.name = names.take(mesh.name.empty() ? "mesh" : mesh.name);
  if (!renamed.empty()) {
    report.warnings.push_back("joints with no name or the same name are written as " +
                              list_some(renamed));
  }
}

/// Moves each node's uniform scale into the translations below it.
void take_out_scale(Rebuilt& rebuilt) {
  constexpr float kRounding = 1e-5F;
  constexpr float kWidest = 1e6F;
  std::vector<float> totals;
  std::vector<Rescale> rescales;
  for (Node& node : rebuilt.skeleton.nodes) {
    const float above = node.parent == kNoNode ? 1.0F : totals[node.parent];
    const glm::vec3 scale = node.rest.scale;
    const bool removable = glm::distance(scale, glm::vec3(scale.x)) < kRounding * scale.x &&
                           above * scale.x < kWidest && above * scale.x > 1.0F / kWidest;
    const glm::vec3 own = removable ? scale : glm::vec3(1.0F);
    node.rest.translation *= above;
    node.rest.scale /= own;
    rescales.push_back({above, own});
    totals.push_back(above * own.x);
  }
  rebuilt.clips.set_rescales(std::move(rescales));
  for (Skin& skin : rebuilt.skins) {
    for (std::size_t at = 0; at < skin.joints.size(); ++at) {
      skin.bind[at] = glm::scale(skin.bind[at], glm::dvec3(1.0 / totals[skin.joints[at]]));
    }
  }
}

/// The largest skin has its way, and a node in no skin keeps its place on its parent.
std::vector<glm::dmat4> find_bind_pose(const Skeleton& skeleton, std::vector<Skin> skins) {
  std::erase_if(skins, [](const Skin& skin) { return skin.rigid; });
  std::ranges::stable_sort(skins, {}, [](const Skin& skin) { return skin.joints.size(); });
  std::vector<const glm::dmat4*> stated(skeleton.nodes.size());
  for (const Skin& skin : skins) {
    for (std::size_t at = 0; at < skin.joints.size(); ++at)
      stated[skin.joints[at]] = &skin.bind[at];
  }
  std::vector<glm::dmat4> pose;
  for (const Node& node : skeleton.nodes) {
    Transform rest = node.rest;
    // A joint that is scaled to nothing still needs a bind matrix that can be inverted.
    if (rest.scale.x * rest.scale.y * rest.scale.z == 0.0F) rest.scale = glm::vec3(1.0F);
    const glm::dmat4 above = node.parent == kNoNode ? glm::dmat4(1.0) : pose[node.parent];
    const glm::dmat4* const bound = stated[pose.size()];
    pose.push_back(bound != nullptr ? *bound : above * to_matrix(rest));
  }
  return pose;
}

bool bound_alike(const Skin& a, const Skin& b) {
  return std::ranges::equal(a.bind, b.bind, [](const glm::dmat4& x, const glm::dmat4& y) {
    double gap = 0.0;
    for (int column = 0; column < 4; ++column) gap += glm::distance(x[column], y[column]);
    return gap < 1e-5;
  });
}

/// `places` holds the new index of each joint of the mesh's skin.
void renumber_weights(Mesh& mesh, const std::vector<int>& places) {
  std::vector<Influence> all;
  std::vector<std::uint32_t> starts{0};
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    float total = 0.0F;
    for (auto at = mesh.influence_starts[vertex]; at < mesh.influence_starts[vertex + 1]; ++at) {
      const Influence influence{places[mesh.influences[at].joint], mesh.influences[at].weight};
      if (influence.weight <= 0.0F) continue;
      total += influence.weight;
      const auto own = std::span(all).subspan(starts.back());
      const auto same = std::ranges::find(own, influence.joint, &Influence::joint);
      if (same == own.end()) {
        all.push_back(influence);
      } else {
        same->weight += influence.weight;
      }
    }
    const auto own = std::span(all).subspan(starts.back());
    for (Influence& influence : own) influence.weight /= total;
    std::ranges::stable_sort(own, std::greater<>(), &Influence::weight);
    starts.push_back(static_cast<std::uint32_t>(all.size()));
  }
  mesh.influences = std::move(all);
  mesh.influence_starts = std::move(starts);
}

void move_into_node(Mesh& mesh, const glm::dmat4& node) {
  const glm::dmat4 inward = glm::inverse(node);
  for (glm::vec3& position : mesh.positions) position = inward * glm::dvec4(position, 1.0);
  for (glm::vec3& normal : mesh.normals) normal = glm::dvec3(normal) * glm::dmat3(node);
  for (Morph& morph : mesh.morphs) {
    for (glm::vec3& offset : morph.offsets) offset = inward * glm::dvec4(offset, 0.0);
  }
  if (glm::determinant(node) > 0.0) return;
  for (glm::uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
}

void share_skins(Rebuilt& rebuilt) {
  const std::vector<Skin> originals = std::exchange(rebuilt.skins, {});
  std::vector<bool> in_a_skin(rebuilt.bind_pose.size());
  for (const Skin& skin : originals) {
    for (const int node : skin.joints) in_a_skin[node] = in_a_skin[node] || !skin.rigid;
  }
  Skin whole;
  std::vector<int> node_places;
  for (int node = 0; node < rebuilt.skeleton.size(); ++node) {
    node_places.push_back(static_cast<int>(whole.joints.size()));
    if (!rebuilt.skeleton.nodes[node].is_joint && !in_a_skin[node]) continue;
    whole.joints.push_back(node);
    whole.bind.push_back(rebuilt.bind_pose[node]);
  }
  if (whole.joints.empty()) fail(ErrorKind::Unusable, "the character has no skeleton");
  std::vector<Skin>& skins = rebuilt.skins = {whole};
  for (Mesh& mesh : rebuilt.meshes) {
    const Skin& original = originals[mesh.skin];
    if (original.rigid) {
      if (!original.joints.empty()) move_into_node(mesh, original.bind[0]);
      mesh.skin = static_cast<int>(skins.size());
      skins.push_back({original.joints, {original.joints.size(), glm::dmat4(1.0)}, true});
      continue;
    }
    Skin own = whole;
    std::vector<int> places;
    for (const int node : original.joints) {
      own.bind[node_places[node]] = original.bind[places.size()];
      places.push_back(node_places[node]);
    }
    renumber_weights(mesh, places);
    const auto same = std::ranges::find_if(
        skins, [&](const Skin& skin) { return !skin.rigid && bound_alike(skin, own); });
    mesh.skin = static_cast<int>(same - skins.begin());
    if (same == skins.end()) skins.push_back(std::move(own));
  }
}

void tidy_looks(Mesh& mesh) {
  for (glm::vec3& normal : mesh.normals) normal = unit_or(normal, kUp);
  std::erase_if(mesh.surfaces, [](const Surface& surface) { return surface.triangle_count == 0; });
  if (mesh.surfaces.empty()) {
    mesh.surfaces.push_back({.triangle_count = static_cast<std::uint32_t>(mesh.triangles.size())});
  }
  for (Surface& surface : mesh.surfaces) {
    Material& material = surface.material;
    for (Texture* map : {&material.colour_map, &material.normal_map, &material.emission_map}) {
      if (map->uv_set < 0 || map->uv_set >= std::ssize(mesh.uvs)) *map = {};
    }
  }
}

}  // namespace

Rebuilt rebuild(const WriteRequest& request, WriteReport& report) {
  const Asset& character = request.character;
  const Asset& full = character.document ? character.document->with_appearance() : character;
  if (full.skeleton.size() != character.skeleton.size()) {
    fail(ErrorKind::Usage, "the character's skeleton is not the one in its file; read it again");
  }
  check_meshes(full);
  for (const std::string& warning : full.warnings) {
    const bool is_new = std::ranges::count(character.warnings, warning) == 0;
    if (is_new && request.options.meshes) report.warnings.push_back(warning);
  }
  Rebuilt rebuilt{.skeleton = character.skeleton,
                  .skins = full.skins,
                  .meshes = full.meshes,
                  .clips = ClipsToWrite(request, report)};
  std::erase_if(rebuilt.meshes, [](const Mesh& mesh) { return mesh.triangles.empty(); });
  name_distinctly(rebuilt, report);
  take_out_scale(rebuilt);
  rebuilt.bind_pose = find_bind_pose(rebuilt.skeleton, rebuilt.skins);
  share_skins(rebuilt);
  for (Mesh& mesh : rebuilt.meshes) {
    weigh_bare_vertices(mesh);
    tidy_looks(mesh);
  }
  return rebuilt;
}

}  // namespace understudy
