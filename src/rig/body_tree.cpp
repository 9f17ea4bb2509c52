#include "rig/body_tree.h"

#include <ranges>
#include <utility>

#include "math/math.h"

namespace understudy {
namespace {

/// For each node, the nearest ancestor that is the hips or in a chain.
std::vector<int> mapped_ancestors(const Skeleton& skeleton, const Mapping& mapping) {
  std::vector<bool> mapped(skeleton.nodes.size());
  mapped[mapping.node(Slot::Hips)] = true;
  for (const Chain& chain : mapping.chains) {
    for (const int joint : chain.joints) mapped[joint] = true;
  }
  std::vector<int> ancestors(skeleton.nodes.size(), kNoNode);
  for (int node = 0; node < skeleton.size(); ++node) {
    const int parent = skeleton.nodes[node].parent;
    if (parent != kNoNode) ancestors[node] = mapped[parent] ? parent : ancestors[parent];
  }
  return ancestors;
}

}  // namespace

BodyTree::BodyTree(const Skeleton& skeleton, const Mapping& mapping) {
  for (const Node& node : skeleton.nodes) parents_.push_back(node.parent);
  parents_[mapping.node(Slot::Hips)] = kNoNode;

  const std::vector<int> ancestors = mapped_ancestors(skeleton, mapping);
  const auto hang_from = [&](int node, int joint) {
    if (joint != kNoNode && ancestors[node] != joint) attach(node, joint);
  };
  for (const Chain& chain : mapping.chains) {
    int previous = chain.base;
    for (const int joint : chain.joints) hang_from(joint, std::exchange(previous, joint));
  }
  for (const TwistJoint& twist : mapping.twists) hang_from(twist.node, mapping.node(twist.segment));
  for (const Follower& follower : mapping.followers) attach(follower.node, follower.leader);
  sort();
}

void BodyTree::attach(int node, int parent) {
  for (int above = parent; above != kNoNode; above = parents_[above]) {
    if (above == node) return;
  }
  parents_[node] = parent;
}

void BodyTree::sort() {
  const auto count = static_cast<int>(parents_.size());
  std::vector<std::vector<int>> carried(count);
  std::vector<int> waiting;
  for (int node = count - 1; node >= 0; --node) {
    (parents_[node] == kNoNode ? waiting : carried[parents_[node]]).push_back(node);
  }
  indices_.resize(count);
  while (!waiting.empty()) {
    const int node = waiting.back();
    waiting.pop_back();
    indices_[node] = static_cast<int>(order_.size());
    order_.push_back(node);
    waiting.insert(waiting.end(), carried[node].begin(), carried[node].end());
  }
  sizes_.assign(count, 1);
  for (const int node : std::views::reverse(order_)) {
    if (parents_[node] != kNoNode) sizes_[parents_[node]] += sizes_[node];
  }
}

Pose BodyTree::to_relative(const Pose& world) const {
  Pose relative = world;
  for (const int node : order_) {
    if (parent(node) != kNoNode) relative[node] = relative_to(world[parent(node)], world[node]);
  }
  return relative;
}

Pose BodyTree::to_world(const Pose& relative) const {
  Pose world = relative;
  for (const int node : order_) {
    if (parent(node) != kNoNode) world[node] = compose(world[parent(node)], relative[node]);
  }
  return world;
}

void BodyTree::rotate(Pose& world, int node, const glm::quat& rotation) const {
  const glm::vec3 pivot = world[node].translation;
  const glm::quat unit = glm::normalize(rotation);
  for (const int below : branch(node)) world[below] = rotated_about(world[below], pivot, unit);
}

void BodyTree::orient(Pose& world, int node, const glm::quat& rotation) const {
  rotate(world, node, rotation * glm::conjugate(world[node].rotation));
}

bool is_ancestor(const Skeleton& skeleton, int above, int node) {
  if (above == kNoNode) return false;
  while (node > above) {
    node = skeleton.nodes[node].parent;
    if (node == above) return true;
  }
  return false;
}

void BodyTree::shift(Pose& world, int node, const glm::vec3& offset) const {
  for (const int carried : branch(node)) world[carried].translation += offset;
}

int top_node_of(const Skeleton& skeleton, int node) {
  while (skeleton.nodes[node].parent != kNoNode) node = skeleton.nodes[node].parent;
  return node;
}

std::vector<int> top_joints(const Skeleton& skeleton) {
  std::vector<bool> has_joint(skeleton.size());  // The node is one, or has one above it.
  std::vector<int> tops;
  for (int node = 0; node < skeleton.size(); ++node) {
    const int parent = skeleton.nodes[node].parent;
    const bool is_below = parent != kNoNode && has_joint[parent];
    has_joint[node] = is_below || skeleton.nodes[node].is_joint;
    if (has_joint[node] && !is_below) tops.push_back(node);
  }
  return tops;
}

}  // namespace understudy
