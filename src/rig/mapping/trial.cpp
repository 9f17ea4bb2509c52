// Tries a body out on its skin. Bending a joint moves the skin of its branch, which should be the
// skin that lies along its bone.
#include <algorithm>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

/// A bone of a limb, or the trunk.
struct Rod {
  glm::vec3 from{0.0F};
  glm::vec3 span{0.0F};
  float radius = 0.0F;
  int joint = kNoNode;
  int limb = -1;  ///< From 0 to 3.
  int near = 0;   ///< Patches that lie nearest to it.
  int moved = 0;  ///< Of those, the ones that its joint moves.

  [[nodiscard]] float distance_to(const glm::vec3& point) const {
    const float along = glm::dot(point - from, span) / (glm::dot(span, span) + 1e-12F);
    return glm::distance(point, from + (std::clamp(along, 0.0F, 1.0F) * span)) - radius;
  }
};

/// The trunk comes first, and each limb's bones from the top.
std::vector<Rod> rods_of(const JointTree& tree, const Body& body) {
  constexpr float kWithHead = 1.5F;     // Trunk lengths.
  constexpr float kTrunkRadius = 0.2F;  // Of the shoulders' width, beyond a limb's radius.
  const glm::vec3 top = body.arms.found() ? body.arms.centre : body.legs.centre;
  const glm::vec3 bottom = body.legs.found() ? body.legs.centre : top;
  std::vector<Rod> rods{
      {bottom, kWithHead * (top - bottom), kTrunkRadius * glm::length(body.arms.across)}};
  for (int limb = 0; limb < 4; ++limb) {
    for (const int node : (limb < 2 ? body.arms : body.legs).limbs[limb % 2].joints) {
      if (node == kNoNode) continue;
      if (rods.back().limb == limb) rods.back().span = tree[node].at - rods.back().from;
      rods.push_back({tree[node].at, tree[node].skin_end() - tree[node].at, 0.0F, node, limb});
    }
  }
  return rods;
}

}  // namespace

void weigh_trial(const JointTree& tree, const Body& body, Evidence& evidence) {
  if (!tree.has_skin()) return;
  std::vector<Rod> rods = rods_of(tree, body);
  std::array<int, 4> moved{};
  std::array<int, 4> elsewhere{};
  for (const SkinPatch& patch : tree.skin()) {
    Rod* nearest = nullptr;
    const Rod* mover = nullptr;
    float least = INFINITY;
    for (Rod& rod : rods) {
      if (tree.carries(rod.joint, patch.node)) mover = &rod;
      const float gap = rod.distance_to(patch.position);
      if (gap < least) std::tie(nearest, least) = std::pair(&rod, gap);
    }
    if (nearest == nullptr) continue;
    ++nearest->near;
    if (mover == nullptr) continue;
    if (mover == nearest) ++nearest->moved;
    ++moved[mover->limb];
    if (mover->limb != nearest->limb) ++elsewhere[mover->limb];
  }
  // A bone with few patches says little either way.
  const auto share = [](int part, int whole) { return static_cast<float>(part) / (whole + 1.0F); };
  for (const Rod& rod : std::span(rods).subspan(1)) {
    evidence.add("trial moves the bone's own skin", share(rod.moved, rod.near));
  }
  for (int limb = 0; limb < 4; ++limb) {
    evidence.add("trial moves skin elsewhere", share(elsewhere[limb], moved[limb]));
  }
}

}  // namespace understudy::mapping
