// Joints that fill no slot but must move with the body: twist joints and followers.
#include <algorithm>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

struct Segment {
  int from = kNoNode;
  int to = kNoNode;  ///< The same as `from` where nothing shows the bone's end.
  Side side = Side::Centre;
};

/// Where `node` lies along the bone: 0 at its start and 1 at its end.
float share_along(const JointTree& tree, const Segment& bone, int node) {
  const glm::vec3 span = tree[bone.to].at - tree[bone.from].at;
  const float squared = glm::dot(span, span);
  return squared > 0.0F ? glm::dot(tree[node].at - tree[bone.from].at, span) / squared : 0.0F;
}

float distance_to(const JointTree& tree, const Segment& bone, int node) {
  const float share = std::clamp(share_along(tree, bone, node), 0.0F, 1.0F);
  return glm::distance(tree[node].at, glm::mix(tree[bone.from].at, tree[bone.to].at, share));
}

/// Positive if `node` spreads the roll of the segment that starts at `slot`.
float twist_score(const JointTree& tree, Slot slot, const Segment& bone, int node) {
  constexpr float kInLine = 8.0F;
  const Joint& joint = tree[node];
  const bool within = tree.carries(bone.from, node) && !tree.carries(bone.to, node);
  if (within && tree.carries(node, bone.to)) return kInLine;
  const float length = tree.distance(bone.from, bone.to) + kSamePosition;
  const float aside = distance_to(tree, bone, node) / length;
  const NameFit name = name_fit(joint, slot);
  const bool namesake = name >= NameFit::Likely && joint.side == tree[bone.from].side;
  if (!within && !namesake) return 0.0F;
  if (joint.has(kTwist)) {
    if (joint.part > NameClass::Hand || aside > 0.3F) return 0.0F;
    return (within ? 3.0F : 1.0F) + static_cast<float>(name) - aside;
  }
  // With no word for it, a twist joint is known by lying on the bone, between its ends.
  const float share = share_along(tree, bone, node);
  const bool on_bone = aside < 0.03F && share > 0.1F && share < 0.9F;
  const bool own = joint.skinned && name != NameFit::Other && !joint.control_prefix;
  return own && on_bone && !tree.same_position(node, joint.parent) ? 1.0F : 0.0F;
}

std::vector<Segment> bones_of(const Mapping& mapping) {
  std::vector<Segment> bones;
  const int hips = mapping.node(Slot::Hips);
  if (hips != kNoNode) bones.push_back({hips, hips});
  for (const Chain& chain : mapping.chains) {
    if (chain.role == ChainRole::Finger) continue;
    const bool central = chain.side == Side::Centre;
    if (central && chain.base != kNoNode) bones.push_back({chain.base, chain.joints.front()});
    for (std::size_t at = 0; at < chain.joints.size(); ++at) {
      const int next = chain.joints[std::min(at + 1, chain.joints.size() - 1)];
      bones.push_back({chain.joints[at], next, chain.side});
    }
  }
  return bones;
}

/// The mapped joint that `node` belongs to by its position and name, or kNoNode.
int nearest_leader(const JointTree& tree, const Mapping& mapping, std::span<const Segment> bones,
                   int node) {
  const Joint& joint = tree[node];
  const bool of_face = joint.part >= NameClass::Face && joint.part <= NameClass::Ear;
  if (of_face && mapping.node(Slot::Head) != kNoNode) return mapping.node(Slot::Head);
  if (!tree.has_geometry()) return kNoNode;
  constexpr float kFarthest = 0.15F;  // Body sizes; pole targets lie beyond.
  const bool of_trunk = joint.part == NameClass::Hips || joint.part == NameClass::Waist ||
                        joint.part == NameClass::Spine || joint.part == NameClass::Tail;
  Best best{.score = -kFarthest};
  for (const Segment& bone : bones) {
    float gap = distance_to(tree, bone, node);
    if (bone.side != Side::Centre) {
      const Side side = tree[bone.from].side;
      if (of_trunk || (joint.side != side && joint.side != Side::Centre)) continue;
      if (joint.side == Side::Centre) gap *= 4.0F;  // A marker on the floor is no part of a foot.
    }
    // At a joint, the bone that starts there wins over the one that ends there.
    best.offer(bone.from, -gap - 0.1F * tree.distance(bone.from, node));
  }
  return best.node;
}

/// The limb end that an engine's IK joint stands for: ik_foot_l under ik_foot_root, and its like.
int snap_leader(const JointTree& tree, const Mapping& mapping, int node) {
  const Joint& joint = tree[node];
  if (!joint.has(kIk) || joint.has(kRootWord) || joint.parent == kNoNode) return kNoNode;
  const Joint& parent = tree[joint.parent];
  if (!parent.has(kIk) || !parent.has(kRootWord | kProp)) return kNoNode;
  const Side side = joint.side == Side::Centre && joint.has(kProp) ? Side::Right : joint.side;
  if (side == Side::Centre) return kNoNode;
  if (joint.part == NameClass::Hand) return mapping.node(on_side(side, Slot::LeftHand));
  return joint.part == NameClass::Foot ? mapping.node(on_side(side, Slot::LeftFoot)) : kNoNode;
}

/// The hand of a palm or finger that hangs beside it from the forearm, or kNoNode.
int hand_beside(const JointTree& tree, const Mapping& mapping, int node) {
  const Joint& joint = tree[node];
  if (joint.part != NameClass::Palm && joint.part != NameClass::Finger) return kNoNode;
  for (const Side side : kSides) {
    const int forearm = mapping.node(on_side(side, Slot::LeftLowerArm));
    if (forearm != kNoNode && joint.parent == forearm) {
      return mapping.node(on_side(side, Slot::LeftHand));
    }
  }
  return kNoNode;
}

}  // namespace

void drop_taken(const Mapping& mapping, std::vector<int>& joints) {
  std::erase(joints, kNoNode);
  std::erase(joints, mapping.node(Slot::Hips));
  for (const Chain& chain : mapping.chains) {
    for (const int joint : chain.joints) std::erase(joints, joint);
  }
}

std::vector<bool> mapped_nodes(const JointTree& tree, const Mapping& mapping) {
  std::vector<bool> mapped(tree.size(), false);
  for (const SlotMatch& match : mapping.slots) {
    if (match.node != kNoNode) mapped[match.node] = true;
  }
  for (const Chain& chain : mapping.chains) {
    for (const int node : chain.joints) mapped[node] = true;
  }
  for (const TwistJoint& twist : mapping.twists) mapped[twist.node] = true;
  return mapped;
}

std::vector<bool> with_ancestors(const JointTree& tree, std::vector<bool> nodes) {
  for (int node = tree.size() - 1; node >= 0; --node) {
    if (nodes[node] && tree[node].parent != kNoNode) nodes[tree[node].parent] = true;
  }
  return nodes;
}

void add_twists(const JointTree& tree, Mapping& mapping) {
  const std::vector<bool> mapped = mapped_nodes(tree, mapping);
  for (int node = 0; node < tree.size(); ++node) {
    if (mapped[node] || !tree[node].plain()) continue;
    Best best;  // Of slots.
    for (const Side side : kSides) {
      for (const Slot left :
           {Slot::LeftUpperArm, Slot::LeftLowerArm, Slot::LeftUpperLeg, Slot::LeftLowerLeg}) {
        const Slot slot = on_side(side, left);
        const Segment bone{mapping.node(slot), mapping.node(next_slot(slot)), side};
        if (bone.from == kNoNode || bone.to == kNoNode || tree.carries(node, bone.from)) continue;
        best.offer(index_of(slot), twist_score(tree, slot, bone, node));
      }
    }
    if (best.node != kNoNode) mapping.twists.push_back({node, slot_at(best.node)});
  }
}

void add_followers(const JointTree& tree, Mapping& mapping) {
  constexpr std::size_t kMostBones = 256;
  std::vector<Segment> bones = bones_of(mapping);
  bones.resize(std::min(bones.size(), kMostBones));
  const std::vector<bool> mapped = mapped_nodes(tree, mapping);
  const std::vector<bool> holds_mapped = with_ancestors(tree, mapped);
  std::vector<int> parent(tree.size(), kNoNode);  // The mapped joint that a node moves with.
  std::vector<bool> follows(tree.size(), false);
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    if (joint.parent != kNoNode) {
      parent[node] = parent[joint.parent];
      follows[node] = follows[joint.parent];
    }
    if (mapped[node]) parent[node] = node;
    if (mapped[node] || !joint.is_joint) continue;
    Follower follower{node, hand_beside(tree, mapping, node)};
    if (tree.carries(node, follower.leader)) continue;
    if (follower.leader == kNoNode && !holds_mapped[node]) {
      follower = {node, snap_leader(tree, mapping, node), true};
    }
    if (follower.leader == kNoNode) {
      const bool adrift = parent[node] == kNoNode || tree[joint.parent].has(kControl);
      if (!adrift || holds_mapped[node] || follows[node]) continue;
      if (!(joint.skinned || joint.listed) || joint.has(kRootWord) || joint.is_end()) continue;
      follower = {node, nearest_leader(tree, mapping, bones, node)};
      if (follower.leader == kNoNode || follower.leader == parent[node]) continue;
    }
    mapping.followers.push_back(follower);
    follows[node] = true;
  }
}

}  // namespace understudy::mapping
