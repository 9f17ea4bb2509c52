#include "check/metrics/flesh.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/slots.h"
#include "math/skinning.h"

namespace understudy::measure {
namespace {

std::span<const Influence> influences_of(const Mesh& mesh, std::size_t vertex) {
  const std::uint32_t first = mesh.influence_starts[vertex];
  return std::span(mesh.influences).subspan(first, mesh.influence_starts[vertex + 1] - first);
}

void append_vertex(Mesh& to, const Mesh& from, std::size_t vertex, int first_joint) {
  to.positions.push_back(from.positions[vertex]);
  for (const Influence& influence : influences_of(from, vertex)) {
    to.influences.push_back({influence.joint + first_joint, influence.weight});
  }
  to.influence_starts.push_back(static_cast<std::uint32_t>(to.influences.size()));
}

int nearest_to_centre(const std::vector<int>& vertices, std::span<const glm::vec3> positions) {
  glm::vec3 centre(0.0F);
  for (const int vertex : vertices)
    centre += positions[vertex] / static_cast<float>(vertices.size());
  return std::ranges::min(vertices, {},
                          [&](int vertex) { return glm::distance(positions[vertex], centre); });
}

}  // namespace

std::vector<glm::vec3> Flesh::posed(const Pose& world) const {
  return skin_vertices(mesh, skin, world);
}

int Flesh::main_node(int vertex) const {
  const auto influences = influences_of(mesh, vertex);
  if (influences.empty()) return kNoNode;
  return skin.joints[std::ranges::max(influences, {}, &Influence::weight).joint];
}

Flesh Flesh::points(std::span<const int> vertices) const {
  Flesh part{.mesh = {.influence_starts = {0}}, .skin = skin};
  for (const int vertex : vertices) append_vertex(part.mesh, mesh, vertex, 0);
  return part;
}

Flesh Flesh::thinned(const std::vector<bool>& wanted, std::span<const glm::vec3> standing,
                     float cell) const {
  std::map<std::array<float, 4>, std::vector<int>> cubes;
  for (int vertex = 0; vertex < size(); ++vertex) {
    if (!wanted[vertex]) continue;
    const glm::vec3 cube = glm::floor(standing[vertex] / cell);
    cubes[{static_cast<float>(main_node(vertex)), cube.x, cube.y, cube.z}].push_back(vertex);
  }
  std::vector<int> kept;
  std::vector<unsigned> merged(size());
  for (const auto& [cube, vertices] : cubes) {
    for (const int vertex : vertices) merged[vertex] = static_cast<unsigned>(kept.size());
    kept.push_back(nearest_to_centre(vertices, standing));
  }
  Flesh part = points(kept);
  for (const glm::uvec3& old : mesh.triangles) {
    if (!wanted[old.x] || !wanted[old.y] || !wanted[old.z]) continue;
    const glm::uvec3 now(merged[old.x], merged[old.y], merged[old.z]);
    if (now.x != now.y && now.y != now.z && now.z != now.x) part.mesh.triangles.push_back(now);
  }
  return part;
}

std::vector<Side> prop_sides(const Performance& body) {
  const Asset& asset = body.asset();
  std::vector<Side> sides(asset.meshes.size(), Side::Centre);
  for (const Side side : kSides) {
    const int hand = body.mapping().node(on_side(side, Slot::LeftHand));
    const auto on_hand = [&](const Mesh& mesh, bool rigid) {
      const Skin& skin = asset.skins[mesh.skin];
      return skin.rigid == rigid && std::ranges::any_of(skin.joints, [&](int joint) {
               return hand != kNoNode && body.rig().tree.carries(hand, joint);
             });
    };
    // Where no skin covers the hand, rigid meshes are the hand.
    if (std::ranges::none_of(asset.meshes,
                             [&](const Mesh& mesh) { return on_hand(mesh, false); })) {
      continue;
    }
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (on_hand(asset.meshes[i], true)) sides[i] = side;
    }
  }
  return sides;
}

Flesh whole_flesh(const Performance& body) {
  const Asset& asset = body.asset();
  Flesh flesh{.mesh = {.influence_starts = {0}}};
  std::vector<int> first_joints;
  for (const Skin& skin : asset.skins) {
    first_joints.push_back(static_cast<int>(flesh.skin.joints.size()));
    flesh.skin.joints.insert(flesh.skin.joints.end(), skin.joints.begin(), skin.joints.end());
    flesh.skin.bind.insert(flesh.skin.bind.end(), skin.bind.begin(), skin.bind.end());
  }
  const std::vector<Side> props = prop_sides(body);
  for (std::size_t i = 0; i < props.size(); ++i) {
    if (props[i] != Side::Centre) continue;
    const Mesh& mesh = asset.meshes[i];
    const auto first = static_cast<unsigned>(flesh.size());
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      append_vertex(flesh.mesh, mesh, vertex, first_joints[mesh.skin]);
    }
    for (const glm::uvec3& corners : mesh.triangles)
      flesh.mesh.triangles.push_back(corners + first);
  }
  return flesh;
}

}  // namespace understudy::measure
