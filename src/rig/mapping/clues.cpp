#include "rig/mapping/clues.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "math/math.h"
#include "rig/pose/pose.h"

namespace understudy {

namespace {

/// Triangles, shared among the meshes.
constexpr std::size_t kMostTriangles = 2000;
constexpr std::size_t kFewestPerMesh = 24;
constexpr float kLeastWeight = 0.05F;
constexpr std::size_t kMostFrames = 16;

std::span<const Influence> influences_of(const Mesh& mesh, std::uint32_t vertex) {
  return {mesh.influences.data() + mesh.influence_starts[vertex],
          mesh.influences.data() + mesh.influence_starts[vertex + 1]};
}

void sample_mesh(const Mesh& mesh, const Skin& skin, const Pose& pose, std::size_t stride,
                 std::vector<SkinPatch>& patches) {
  std::vector<std::optional<glm::dmat4>> matrices(skin.joints.size());
  const auto posed = [&](std::uint32_t vertex) {
    glm::dvec4 sum(0.0);
    for (const auto& [joint, weight] : influences_of(mesh, vertex)) {
      auto& matrix = matrices[joint];
      if (!matrix) matrix = to_matrix(pose[skin.joints[joint]]) * glm::inverse(skin.bind[joint]);
      sum += *matrix * glm::dvec4(mesh.positions[vertex], 1.0) * static_cast<double>(weight);
    }
    return sum;
  };
  for (std::size_t at = 0; at < mesh.triangles.size(); at += stride) {
    const glm::uvec3& triangle = mesh.triangles[at];
    const std::array weighted{posed(triangle.x), posed(triangle.y), posed(triangle.z)};
    if (weighted[0].w * weighted[1].w * weighted[2].w == 0.0) continue;
    const std::array<glm::vec3, 3> corners{weighted[0], weighted[1], weighted[2]};
    const glm::vec3 centre = (corners[0] + corners[1] + corners[2]) / 3.0F;
    const float area = static_cast<float>(stride) *
                       glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    if (!std::isnormal(area)) continue;
    for (int corner = 0; corner < 3; ++corner) {
      for (const auto& [joint, weight] : influences_of(mesh, triangle[corner])) {
        if (weight < kLeastWeight) continue;
        patches.push_back({(centre + corners[corner]) / 2.0F, skin.joints[joint], weight * area});
      }
    }
  }
}

std::vector<SkinPatch> sample_skin(const Asset& asset, const Pose& pose) {
  std::vector<SkinPatch> patches;
  for (const Mesh& mesh : asset.meshes) {
    const std::size_t most = std::max(kMostTriangles / asset.meshes.size(), kFewestPerMesh);
    // An odd stride takes both halves of quads.
    const std::size_t stride = (mesh.triangles.size() / most) | 1U;
    sample_mesh(mesh, asset.skins[mesh.skin], pose, stride, patches);
  }
  return patches;
}

}  // namespace

Clues::Clues(const Asset& asset, const SubSkeleton& body, const Pose& pose,
             std::span<const Pose> samples)
    : skeleton(&body.skeleton), positions(positions_of(body.pick(pose))) {
  for (const Skin& one : asset.skins) {
    for (const int joint : one.joints) {
      if (body.inner[joint] != kNoNode) listed.push_back(body.inner[joint]);
    }
  }
  // A PMX model's skin is often on bones that only copy the ones which a motion turns.
  if (asset.file.format == Format::Pmx) return;
  skin = sample_skin(asset, pose);
  const std::vector<bool> weighted = weighted_joints(asset);
  for (int node = 0; node < body.skeleton.size(); ++node) {
    if (weighted[body.outer[node]]) skinned.push_back(node);
  }
  for (SkinPatch& patch : skin) patch.node = body.inner[patch.node];
  std::erase_if(skin, [](const SkinPatch& patch) { return patch.node == kNoNode; });
  const std::size_t count = std::min(samples.size(), kMostFrames);
  for (std::size_t at = 0; at < count; ++at) {
    motion.push_back(body.pick(samples[at * samples.size() / count]));
  }
}

}  // namespace understudy
