// Limbs that lack one of their three joints, and what can stand for it.
#include <algorithm>

#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

/// In a limb of two joints, a "hand" that is as long as the upper arm is the forearm too. What it
/// holds at its far end then stands for the hand.
void lengthen_end(const JointTree& tree, LimbCandidate& limb) {
  const auto [top, middle, end] = limb.joints;
  if (top == kNoNode || middle != kNoNode || end == kNoNode || tree[end].pin) return;
  if (tree[end].children.size() != 1 || tree[end].size > 3) return;
  const int next = tree[end].children.front();
  if (tree[next].length <= 0.7F * tree.distance(top, end)) return;
  limb.joints = {top, end, tree[next].is_end() ? kNoNode : next};
}

/// Where the palm bones hang from the forearm itself, that of the middle finger is the hand.
void take_palm_as_hand(const JointTree& tree, LimbCandidate& arm) {
  constexpr int kMiddleFinger = 2;
  const int forearm = arm.joints[1];
  if (forearm == kNoNode || (arm.end() != kNoNode && tree[arm.end()].part != NameClass::Palm))
    return;
  Best best;
  for (const int child : tree[forearm].children) {
    if (tree[child].part != NameClass::Palm || !tree[child].plain()) continue;
    const bool middle = std::ranges::any_of(
        tree.subtree(child), [&](int node) { return tree[node].digit == kMiddleFinger; });
    best.offer(child, middle ? 2.0F : 1.0F);
  }
  if (best.node != kNoNode) arm.joints[2] = best.node;
}

/// A stubby limb's shape counts against its end, so a joint that is plainly named for it is taken.
void take_named_end(const JointTree& tree, LimbCandidate& limb, Slot slot) {
  const int middle = limb.joints[1];
  if (middle == kNoNode || limb.end() != kNoNode || tree[middle].side == Side::Centre) return;
  Best best{.score = 2.0F};
  for (int node = 0; node < tree.size(); ++node) {
    if (tree[node].side != tree[middle].side || tree.carries(node, middle)) continue;
    best.offer(node, tree.fit(node, slot));
  }
  limb.joints[2] = best.node;
}

}  // namespace

void complete_limbs(const JointTree& tree, Body& body) {
  for (LimbCandidate& arm : body.arms.limbs) {
    lengthen_end(tree, arm);
    take_named_end(tree, arm, Slot::LeftHand);
    take_palm_as_hand(tree, arm);
  }
  for (LimbCandidate& leg : body.legs.limbs) {
    lengthen_end(tree, leg);
    take_named_end(tree, leg, Slot::LeftFoot);
  }
}

}  // namespace understudy::mapping
