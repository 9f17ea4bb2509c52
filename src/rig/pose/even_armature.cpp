#include <algorithm>

#include "math/math.h"
#include "rig/pose/pose.h"

namespace understudy {

namespace {

bool is_uneven(const glm::vec3& scale) {
  constexpr float kEven = 1.01F;
  const auto [least, most] = std::minmax({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
  return least > 0.0F && most > kEven * least;
}

glm::dmat4 world_matrix(const Skeleton& skeleton, int node) {
  glm::dmat4 world(1.0);
  for (; node != kNoNode; node = skeleton.nodes[node].parent)
    world = to_matrix(skeleton.nodes[node].rest) * world;
  return world;
}

/// The one node with an uneven scale among those that carry most of the skeleton, or kNoNode. With
/// several, one may undo the other.
int find_uneven_armature(const Skeleton& skeleton) {
  std::vector<int> sizes(skeleton.nodes.size(), 1);
  std::vector<int> found;
  for (int node = skeleton.size() - 1; node >= 0; --node) {
    const Node& at = skeleton.nodes[node];
    if (at.parent != kNoNode) sizes[at.parent] += sizes[node];
    if (4 * sizes[node] > 3 * skeleton.size() && is_uneven(at.rest.scale)) found.push_back(node);
  }
  return found.size() == 1 ? found.front() : kNoNode;
}

}  // namespace

std::optional<Asset> with_even_armature(const Asset& asset) {
  const int armature = find_uneven_armature(asset.skeleton);
  if (armature == kNoNode) return std::nullopt;
  Asset even = asset;
  glm::vec3& scale = even.skeleton.nodes[armature].rest.scale;
  const glm::vec3 factor = std::cbrt(std::abs(scale.x * scale.y * scale.z)) / glm::abs(scale);
  scale *= factor;
  const glm::dmat4 change =
      world_matrix(even.skeleton, armature) * glm::inverse(world_matrix(asset.skeleton, armature));
  for (Skin& skin : even.skins) {
    for (glm::dmat4& bind : skin.bind) bind = change * bind;
  }
  for (Mesh& mesh : even.meshes) {
    for (glm::vec3& position : mesh.positions) position = change * glm::dvec4(position, 1.0);
  }
  for (Clip& clip : even.clips) {
    for (glm::vec3& key : clip.tracks[armature].scales) key *= factor;
  }
  return even;
}

}  // namespace understudy
