// Four-legged bodies: how to tell one from a person on all fours, and the joints of its legs.
#include <algorithm>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

/// The direction from a pair's top joints to its ends.
glm::vec3 hang(const JointTree& tree, const LimbPair& pair) {
  glm::vec3 sum(0.0F);
  for (const LimbCandidate& limb : pair.limbs) {
    if (limb.end() != kNoNode) sum += tree[limb.end()].at - tree[limb.top()].at;
  }
  return unit_or(sum, glm::vec3(0.0F));
}

bool has_tail(const JointTree& tree, const Body& body) {
  for (int node = 0; node < tree.size(); ++node) {
    if (tree[node].part == NameClass::Tail) return true;
  }
  return body.hips != kNoNode && std::ranges::any_of(tree[body.hips].children, [&](int child) {
           return tree[child].height > 1 && points_like_tail(tree, body, child);
         });
}

/// Every joint from the trunk to the end of the limb's longest toe.
std::vector<int> whole_limb(const JointTree& tree, const Body& body, const LimbPair& pair,
                            const LimbCandidate& limb) {
  int last = limb.top();
  for (const int node : limb.joints) last = tree.carries(last, node) ? node : last;
  while (tree[last].height > 0) {
    Best next{.score = kImpossible};
    for (const int child : tree[last].children) {
      const Joint& joint = tree[child];
      next.offer(child, joint.length + joint.reach + (joint.plain() ? 1.0F : 0.0F));
    }
    if (next.node == kNoNode) break;
    last = next.node;
  }
  std::vector<int> line = tree.path(pair.fork, last);
  std::erase_if(line, [&](int node) {
    const bool in_trunk = tree.carries(node, body.hips) || tree.carries(node, body.head) ||
                          tree.carries(node, body.chest()) || tree.carries(body.head, node);
    return in_trunk || tree[node].has(kControl | kTwist | kHelper | kProp) ||
           (!tree[node].is_joint && tree[node].height > 0);
  });
  return line;
}

/// A shoulder blade or hip bone starts nearer the middle than the leg that hangs from it.
bool starts_with_girdle(const JointTree& tree, const std::array<std::vector<int>, 2>& lines) {
  if (lines[0].size() < 4 || lines[1].size() < 4) return false;
  const NameClass first = tree[lines[0][0]].part;
  const NameClass second = tree[lines[0][1]].part;
  if (first == NameClass::Clavicle) return true;
  if (first == NameClass::Thigh || first == NameClass::UpperArm) return false;
  if (second == NameClass::Thigh || second == NameClass::UpperArm) return true;
  return tree.distance(lines[0][0], lines[1][0]) < 0.8F * tree.distance(lines[0][1], lines[1][1]);
}

void add_pair(const JointTree& tree, const Body& body, ChainRole role, Mapping& mapping) {
  const bool front = role == ChainRole::Foreleg;
  const LimbPair& pair = front ? body.arms : body.legs;
  const std::array lines{whole_limb(tree, body, pair, pair.limbs[0]),
                         whole_limb(tree, body, pair, pair.limbs[1])};
  const bool girdle = starts_with_girdle(tree, lines);
  for (const Side side : kSides) {
    Chain leg{.name = sided_name(side, front ? "Foreleg" : "Leg"),
              .role = role,
              .side = side,
              .joints = lines[index_of(side)],
              .base = front ? body.chest() : body.hips};
    drop_taken(mapping, leg.joints);
    if (leg.joints.empty()) continue;
    if (girdle && front) {
      mapping.chains.push_back({sided_name(side, "Clavicle"),
                                ChainRole::Clavicle,
                                side,
                                {leg.joints.front()},
                                leg.base});
      leg.base = leg.joints.front();
    }
    if (girdle) leg.joints.erase(leg.joints.begin());
    while (!leg.joints.empty() && tree[leg.joints.back()].is_end()) {
      leg.tip = leg.joints.back();
      leg.joints.pop_back();
    }
    if (!leg.joints.empty()) mapping.chains.push_back(std::move(leg));
  }
}

}  // namespace

bool points_like_tail(const JointTree& tree, const Body& body, int first) {
  const Joint& joint = tree[first];
  const auto carries_leg = [&](const LimbCandidate& leg) { return tree.carries(first, leg.top()); };
  if (joint.part != NameClass::None || !body.legs.both() || !body.arms.found() ||
      tree.carries(first, body.arms.fork) || std::ranges::any_of(body.legs.limbs, carries_leg)) {
    return false;
  }
  const glm::vec3 trunk = body.arms.centre - body.legs.centre;
  const glm::vec3 left = unit_or(body.legs.across, glm::vec3(0.0F));
  const glm::vec3 offset = joint.at - body.legs.centre;
  return std::abs(glm::dot(offset, left)) < 0.2F * glm::length(body.legs.across) &&
         glm::dot(offset, glm::cross(left, trunk)) < 0.0F &&
         joint.reach > 0.4F * glm::length(trunk);
}

bool is_quadruped(const JointTree& tree, const Body& body) {
  if (!body.arms.both() || !body.legs.both()) return false;
  for (int slot = index_of(Slot::LeftShoulder); slot < kSlotCount; ++slot) {
    if (tree.pinned(slot_at(slot)).value_or(kNoNode) != kNoNode) return false;
  }
  float evidence = has_tail(tree, body) ? 1.0F : 0.0F;
  if (tree[body.arms.limbs[0].top()].has(kFront)) evidence += 3.0F;
  if (find_fingers(tree, body, Side::Left)[kThumb][1] != kNoNode) evidence -= 1.5F;
  const glm::vec3 trunk = body.arms.centre - body.legs.centre;
  const float length = glm::length(trunk);
  if (length < kSamePosition) return evidence > 2.0F;

  // The stance alone is never enough: the build must be an animal's too.
  const glm::vec3 belly = glm::cross(unit_or(body.legs.across, kLeft), trunk / length);
  const float stance =
      std::min(glm::dot(hang(tree, body.arms), belly), glm::dot(hang(tree, body.legs), belly));
  evidence += 2.0F * smoothstep(0.3F, 0.7F, stance);
  evidence += 1.5F * (1.0F - smoothstep(0.45F, 0.65F, glm::length(body.arms.across) / length));
  evidence += 1.5F * (1.0F - smoothstep(1.1F, 1.5F, body.legs.length / length));
  return evidence > 3.75F;
}

void add_animal_legs(const JointTree& tree, const Body& body, Mapping& mapping) {
  add_pair(tree, body, ChainRole::Foreleg, mapping);
  add_pair(tree, body, ChainRole::Leg, mapping);
}

}  // namespace understudy::mapping
