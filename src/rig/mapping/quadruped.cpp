// The legs of a four-legged body, with all their segments, and tails.
#include <algorithm>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

/// Every joint from the trunk to the end of the limb's longest toe.
std::vector<int> whole_limb(const JointTree& tree, const Body& body, const LimbPair& pair,
                            const LimbGuess& limb) {
  int last = limb.top();
  for (const int node : limb.joints) last = tree.carries(last, node) ? node : last;
  while (tree[last].height > 0) {
    Best next{.score = -1.0F};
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
  const auto carries_leg = [&](const LimbGuess& leg) { return tree.carries(first, leg.top()); };
  if (joint.part != NameClass::None || !body.legs.both() || !body.arms.found() ||
      tree.carries(first, body.arms.fork) || std::ranges::any_of(body.legs.limbs, carries_leg)) {
    return false;
  }
  const glm::vec3 trunk = body.arms.centre - body.legs.centre;
  const glm::vec3 left = unit_or(body.legs.across, glm::vec3(0.0F));
  const glm::vec3 offset = joint.at - body.legs.centre;
  // It grows away from an animal's head, and from a biped's back.
  const glm::vec3 ahead = body.plan == BodyPlan::Quadruped ? trunk : glm::cross(left, trunk);
  const glm::vec3 further =
      joint.children.empty() ? offset : tree[joint.children[0]].at - body.legs.centre;
  return std::abs(glm::dot(offset, left)) < 0.2F * glm::length(body.legs.across) &&
         glm::dot(further, ahead) < 0.0F && joint.reach > 0.4F * glm::length(trunk);
}

void add_animal_legs(const JointTree& tree, const Body& body, Mapping& mapping) {
  add_pair(tree, body, ChainRole::Foreleg, mapping);
  add_pair(tree, body, ChainRole::Leg, mapping);
}

}  // namespace understudy::mapping
