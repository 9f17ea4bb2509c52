#include "rig/shape/loose_skin.h"

#include <algorithm>
#include <map>
#include <utility>

#include "math/math.h"
#include "math/skinning.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"
#include "rig/rig_data.h"

namespace understudy {
namespace {

constexpr float kWornWithin = 0.35F;  ///< Body sizes from a bone.
constexpr float kLeastWeight = 0.01F;

/// The skin on one loose joint and those below it.
struct LooseSkin {
  std::vector<glm::vec3> positions;
  bool tears = false;  ///< It is of a piece with skin that the body moves.
};

/// Per node, the joint that would have to move for it to go with the body; kNoNode if it does.
std::vector<int> loose_tops(const RigData& rig) {
  const std::vector<Node>& nodes = rig.skeleton.nodes;
  const int hips = rig.mapping.node(Slot::Hips);
  std::vector<bool> above_hips(nodes.size());
  for (int node = nodes[hips].parent; node != kNoNode; node = nodes[node].parent) {
    above_hips[node] = true;
  }
  std::vector<int> tops(nodes.size(), kNoNode);
  for (const int node : rig.tree.order()) {
    if (rig.tree.carries(hips, node) || rig.bystanders[node]) continue;
    const int parent = rig.tree.parent(node);
    const bool is_top = parent == kNoNode || above_hips[parent] || !nodes[tops[parent]].is_joint;
    tops[node] = is_top ? node : tops[parent];
  }
  return tops;
}

void collect_loose_skin(const Mesh& mesh, const Skin& skin, const std::vector<int>& tops,
                        const Pose& stance, std::map<int, LooseSkin>& found) {
  const auto is_loose = [&](const Influence& influence) {
    return tops[skin.joints[influence.joint]] != kNoNode && influence.weight > kLeastWeight;
  };
  if (std::ranges::all_of(skin.joints, [&](int joint) { return tops[joint] == kNoNode; }) ||
      std::ranges::none_of(mesh.influences, is_loose)) {
    return;
  }
  const std::vector<glm::vec3> positions = skin_vertices(mesh, skin, stance);
  std::vector<int> top_of(positions.size(), kNoNode);
  std::vector<bool> on_body(positions.size());
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
    for (auto at = mesh.influence_starts[vertex]; at < mesh.influence_starts[vertex + 1]; ++at) {
      const int top = tops[skin.joints[mesh.influences[at].joint]];
      if (top == kNoNode) on_body[vertex] = true;
      if (is_loose(mesh.influences[at]))
        found[top_of[vertex] = top].positions.push_back(positions[vertex]);
    }
  }
  for (const glm::uvec3& corners : mesh.triangles) {
    if (!on_body[corners.x] && !on_body[corners.y] && !on_body[corners.z]) continue;
    for (const std::uint32_t vertex : {corners.x, corners.y, corners.z}) {
      if (top_of[vertex] != kNoNode) found[top_of[vertex]].tears = true;
    }
  }
}

/// The joint whose bone is nearest to `position`, and how far that is.
std::pair<int, float> nearest_bone(const Mapping& mapping, const Pose& stance,
                                   const glm::vec3& position) {
  const int hips = mapping.node(Slot::Hips);
  std::pair nearest{hips, glm::distance(position, stance[hips].translation)};
  const auto offer = [&](int from, int to) {
    if (from == kNoNode || to == kNoNode) return;
    const glm::vec3 bone = offset_between(stance, from, to);
    const glm::vec3 offset = position - stance[from].translation;
    const float share = glm::dot(offset, bone) / std::max(glm::dot(bone, bone), 1e-12F);
    // Past its end, a bone leaves the skin to the joint there.
    const float gap = glm::distance(offset, std::clamp(share, 0.0F, 0.99F) * bone);
    if (gap < nearest.second) nearest = {from, gap};
  };
  for (const Chain& chain : mapping.chains) {
    if (chain.role == ChainRole::Finger || chain.role == ChainRole::Other) continue;
    int previous = chain.side == Side::Centre ? chain.base : kNoNode;
    for (const int joint : chain.joints) offer(std::exchange(previous, joint), joint);
    offer(previous, chain.tip == kNoNode ? previous : chain.tip);
  }
  return nearest;
}

/// The joint that most of the skin lies on, or else the hips. kNoNode for what is not worn: a
/// thing that stands apart, or a base under the feet.
int leader_for(const LooseSkin& skin, const Mapping& mapping, const Pose& stance) {
  constexpr std::size_t kMostAsked = 256;
  const glm::vec3 up = body_up(mapping, stance).value_or(kUp);
  const auto feet = feet_centre(mapping, stance);
  const float reach = kWornWithin * body_size(mapping, stance);
  bool is_worn = skin.tears;
  std::map<int, int> votes;
  int asked = 0;
  for (std::size_t at = 0; at < skin.positions.size();
       at += 1 + (skin.positions.size() / kMostAsked)) {
    const auto [joint, gap] = nearest_bone(mapping, stance, skin.positions[at]);
    is_worn |= gap < reach && (!feet || glm::dot(skin.positions[at] - *feet, up) > 0.0F);
    ++votes[joint];
    ++asked;
  }
  if (!is_worn) return kNoNode;
  const auto [joint, count] =
      *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  return 2 * count > asked ? joint : mapping.node(Slot::Hips);
}

bool is_above_hips(const RigData& rig, int joint) {
  return is_ancestor(rig.skeleton, joint, rig.mapping.node(Slot::Hips));
}

}  // namespace

void gather_loose_skin(RigData& rig, const Asset& asset) {
  if (asset.meshes.empty()) return;
  const std::vector<int> tops = loose_tops(rig);
  const Pose stance = bind_pose(asset).value_or(node_pose(asset));
  std::map<int, LooseSkin> found;
  for (const Mesh& mesh : asset.meshes) {
    const Skin& skin = asset.skins[mesh.skin];
    // A rigid mesh beside the skeleton is a prop that has keys of its own.
    const bool is_prop = skin.rigid && (skin.joints.empty() || !is_above_hips(rig, skin.joints[0]));
    if (!is_prop) collect_loose_skin(mesh, skin, tops, stance, found);
  }
  for (const auto& [joint, skin] : found) {
    const int leader = leader_for(skin, rig.mapping, stance);
    if (leader == kNoNode) continue;
    const bool is_above = is_above_hips(rig, joint);
    rig.loose_skin.push_back({joint, is_above ? rig.mapping.node(Slot::Hips) : leader});
    if (!is_above) rig.mapping.followers.push_back(rig.loose_skin.back());
  }
  if (!rig.loose_skin.empty()) rig.tree = BodyTree(rig.skeleton, rig.mapping);
}

Rig with_skin_on_hips(Rig character, bool keeps_root) {
  const RigData& rig = RigData::of(character);
  std::vector<Follower> riders = rig.loose_skin;
  std::erase_if(riders, [&](const Follower& rider) {
    return !is_above_hips(rig, rider.node) || (keeps_root && rider.node == rig.mapping.root);
  });
  if (riders.empty()) return character;
  return RigData::changed(std::move(character), [&](RigData& data) {
    for (const Follower& rider : riders) {
      data.mapping.followers.push_back(rider);
      if (rider.node == data.mapping.root) data.mapping.root = kNoNode;
    }
    data.tree = BodyTree(data.skeleton, data.mapping);
  });
}

}  // namespace understudy
