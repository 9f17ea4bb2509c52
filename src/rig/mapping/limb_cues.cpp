// What speaks for three joints being an arm or a leg. Most cues go by lengths, which survive
// posing.
#include <algorithm>
#include <cmath>
#include <utility>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

constexpr int kMostJointsPassed = 6;
constexpr float kEven = 0.01F;  // Pieces of a bone differ by less than this share.
constexpr float kDeadStraight = 0.3F * kDegree;

/// Whether the joint has its parent's name, as the second half of a bone does.
bool repeats_parent(const JointTree& tree, int node) {
  const Joint& joint = tree[node];
  if (joint.parent == kNoNode || joint.part < NameClass::Thigh || joint.pin) return false;
  const Joint& parent = tree[joint.parent];
  return parent.part == joint.part && parent.plain() && !parent.has(kTwist);
}

bool is_connected(const JointTree& tree, int from, int to) {
  return tree.carries(from, to) && tree[to].depth - tree[from].depth <= kMostJointsPassed + 1;
}

/// 0 if a way through joints is as long as the straight line, and 1 from a bend of about 40°.
float crookedness(float way, float straight) {
  const float detour = ((way + kSamePosition) / (straight + kSamePosition)) - 1.0F;
  return std::min(4.0F * std::sqrt(std::max(detour, 0.0F)), 2.0F);
}

void weigh_name(const JointTree& tree, int node, Slot slot, Evidence& evidence) {
  tree.weigh_joint(node, slot, evidence);
  const NameFit fit = name_fit(tree[node], slot);
  evidence.add_if(fit == NameFit::Own, "limb joint has its own name");
  evidence.add_if(fit == NameFit::Likely, "limb joint has a likely name");
  evidence.add_if(fit == NameFit::Possible, "limb joint has a possible name");
  evidence.add_if(fit == NameFit::Other, "limb joint has another name");
  evidence.add_if(repeats_parent(tree, node), "limb joint repeats its parent's name");
  evidence.add_if(fit == NameFit::Unnamed && tree.has_names(), "limb joint is unnamed among names");
}

/// `from` and `to` as the two ends of one straight bone.
void weigh_bone(const JointTree& tree, int from, int to, Evidence& evidence) {
  if (tree.carries(to, from)) {
    evidence.rule_out();
    return;
  }
  if (!is_connected(tree, from, to)) {
    evidence.add("bone is detached");
    evidence.add_if(tree[to].part == NameClass::None, "bone is detached and unnamed");
    evidence.add("bone stops short of the next", std::min(gap_after(tree, from, to), 1.0F));
    return;
  }
  float way = tree[to].length;
  bool even = tree[to].parent != from && tree.has_geometry();
  for (int node = tree[to].parent; node != from; node = tree[node].parent) {
    const Joint& joint = tree[node];
    way += joint.length;
    even = even && std::abs(joint.length - tree[to].length) < kEven * joint.length;
    if (joint.pin) evidence.rule_out();
    if (!joint.plain() || joint.has(kTwist) || repeats_parent(tree, node)) {
      evidence.add("bone passes a spare joint");
    } else if (joint.part > NameClass::Arm && joint.part != tree[from].part) {
      evidence.add("bone passes a named joint");
    } else {
      evidence.add("bone passes a plain joint");
    }
    evidence.add_if(joint.long_branches > 2, "bone passes a fork");
    evidence.add_if(joint.long_branches == 2, "bone passes a branch");
  }
  evidence.add_if(even, "bone is cut evenly");
  evidence.add("bone is crooked", crookedness(way, tree.distance(from, to)));
}

void weigh_form(const JointTree& tree, LimbKind kind, const LimbGuess& limb, Evidence& evidence) {
  const auto [top, middle, end] = limb.joints;
  const Joint& last = tree[limb.last()];
  evidence.add_if(!tree.has_geometry(), kind, "has no positions");
  evidence.add_if(top != kNoNode && tree[top].long_branches > 2, kind, "fans out at its top");
  if (limb.whole()) {
    evidence.add(kind, "is whole");
    evidence.add_if(last.long_branches > 2, kind, "fans out at its end");
    evidence.add_if(last.children.empty(), kind, "ends in a leaf");
    // The leaf may only mark the end of the shin, at a foot that is an IK target.
    evidence.add_if(last.children.empty() && last.part == NameClass::None && last.height_here > 0,
                    kind, "ends where another branch goes on");
    // The "hand" is then just one of the fingers.
    const bool beside_fingers = last.long_branches < 2 && last.height > 0 &&
                                last.parent != kNoNode && tree[last.parent].long_branches > 2;
    evidence.add_if(beside_fingers, kind, "fans out at its middle");
    return;
  }
  evidence.add_if(top == kNoNode, kind, "has no top");
  evidence.add_if(top != kNoNode && middle != kNoNode, kind, "has no end");
  evidence.add_if(top != kNoNode && end != kNoNode, kind, "has no middle");
  evidence.add_if(limb.top() == limb.last(), kind, "is one joint");
  evidence.add_if(tree.has_skin(), kind, "is short and has skin");
  evidence.add_if(last.part == NameClass::None, kind, "is short and unnamed");
  evidence.add_if(!tree.has_skin() && last.children.empty(), kind, "is short by names alone");
  const auto could_follow = [&](int child) {
    return tree[child].plain() && tree[child].skinned && tree[child].part < NameClass::Palm;
  };
  const bool goes_on = last.long_branches < 3 && std::ranges::any_of(last.children, could_follow);
  evidence.add_if(end == kNoNode && goes_on, kind, "stops before a joint");
}

/// The way from a hand or foot to its furthest part.
glm::vec3 onward(const JointTree& tree, int end) {
  if (tree[end].branch.shows()) return tree[end].skin_end() - tree[end].at;
  Best furthest;
  for (const int child : tree[end].children) {
    furthest.offer(child, tree[child].length + tree[child].reach);
  }
  return tree.direction(end, furthest.node);
}

void weigh_shape(const JointTree& tree, LimbKind kind, const LimbGuess& limb, Evidence& evidence) {
  const auto [top, middle, end] = limb.joints;
  if (top == kNoNode) return;
  const float length = length_of(tree, limb) + kSamePosition;
  const float beyond = tree[limb.last()].reach;
  if (limb.whole() || beyond > kSamePosition) evidence.measure(kind, "length", length);
  evidence.add(kind, "carries more than a limb", smoothstep(1.0F, 1.6F, tree[top].reach / length));
  if (beyond > kSamePosition && end != kNoNode) {
    evidence.measure(kind, "end to length", beyond / length);
  } else if (beyond > kSamePosition && middle != kNoNode) {
    evidence.measure(kind, "stump to length", beyond / length);
  }
  if (middle == kNoNode) return;
  const glm::vec3 upper = tree[middle].at - tree[top].at;
  const glm::vec3 before = tree.direction(tree[top].parent, top);
  evidence.add_if(before != glm::vec3(0.0F) && angle_between(before, upper) < kDeadStraight, kind,
                  "starts in line with its parent");
  if (end == kNoNode) return;
  const glm::vec3 lower = tree[end].at - tree[middle].at;
  const float bend = angle_between(upper, lower);
  evidence.measure(kind, "upper to lower bone", glm::length(upper) / glm::length(lower));
  evidence.add_if(bend < kDeadStraight, kind, "is dead straight");
  evidence.add(kind, "is folded", std::min(bend, kPi / 2.0F));
  if (const glm::vec3 tip = onward(tree, end); tip != glm::vec3(0.0F)) {
    evidence.add(kind, "turns at its end", std::min(angle_between(lower, tip), kPi / 2.0F) - 0.5F);
  }
}

/// The skin that moves with the joint at `rank`, and not with a later one.
Flesh flesh_of(const JointTree& tree, const LimbGuess& limb, int rank) {
  const int node = limb.joints[rank];
  Flesh flesh = tree[node].branch;
  int taken = kNoNode;
  for (const int later : std::span(limb.joints).subspan(rank + 1)) {
    if (!tree.carries(node, later) || tree.carries(taken, later)) continue;
    flesh = flesh - tree[later].branch;
    taken = later;
  }
  return flesh;
}

void weigh_skin(const JointTree& tree, LimbKind kind, const LimbGuess& limb, Evidence& evidence) {
  float share = 0.0F;
  int next = kNoNode;
  for (int rank = 2; rank >= 0; --rank) {
    const int node = limb.joints[rank];
    if (node == kNoNode) continue;
    const Flesh flesh = flesh_of(tree, limb, rank);
    const bool bare = flesh.joints <= 0;
    share += flesh.share;
    evidence.add_if(bare && rank == 0, kind, "has a bare upper bone");
    evidence.add_if(bare && rank == 1, kind, "has a bare lower bone");
    evidence.add_if(bare && rank == 2, kind, "has a bare end");
    if (flesh.shows() && next != kNoNode) {
      const glm::vec3 midway = (tree[node].at + tree[next].at) / 2.0F;
      const float aside =
          glm::distance(flesh.centre(), midway) / (tree.distance(node, next) + kSamePosition);
      evidence.add(kind, "has skin beside its bones", std::min(aside, 1.0F));
    } else if (flesh.shows() && node != limb.top()) {
      const glm::vec3 offset = unit_or(flesh.centre() - tree[node].at, glm::vec3(0.0F));
      evidence.add(kind, "has skin behind its end",
                   std::max(-glm::dot(offset, tree.direction(limb.top(), node)), 0.0F));
    }
    next = node;
  }
  if (const Joint& last = tree[limb.last()]; limb.end() == kNoNode && last.branch.shows()) {
    evidence.add(kind, "stump has skin on later joints",
                 1.0F - (last.own.share / last.branch.share));
  }
  if (share <= 0.0F) return;
  evidence.add(kind, "has skin");
  evidence.measure(kind, "share of the skin", share);
}

/// A pole target is at no fixed distance from the hip, and a knee inside a "bone" bends it.
void weigh_bone_in_clips(const JointTree& tree, int from, int to, Evidence& evidence) {
  constexpr float kPlainChange = 0.2F;  // Of its length.
  const bool connected = is_connected(tree, from, to);
  float shortest = INFINITY;
  float longest = 0.0F;
  float crooked = 0.0F;
  for (const Pose* pose : tree.frames()) {
    const auto between = [pose](int a, int b) {
      return glm::distance((*pose)[a].translation, (*pose)[b].translation);
    };
    const float length = between(from, to);
    if (!(length > 0.0F)) return;
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
    float way = 0.0F;
    for (int node = to; connected && node != from; node = tree[node].parent) {
      way += between(node, tree[node].parent);
    }
    crooked = std::max(crooked, crookedness(way / length, 1.0F));
  }
  evidence.add("bone changes length in clips",
               std::min((longest - shortest) / (kPlainChange * longest), 1.0F));
  evidence.add("bone is crooked in clips", crooked);
}

}  // namespace

float length_of(const JointTree& tree, const LimbGuess& limb) {
  float length = tree[limb.last()].reach;
  int previous = limb.top();
  for (const int node : limb.joints) {
    if (node != kNoNode) length += tree.distance(std::exchange(previous, node), node);
  }
  return length;
}

float gap_after(const JointTree& tree, int from, int to) {
  constexpr std::size_t kMostChildren = 8;
  const Joint& joint = tree[from];
  const auto gap_at = [&](const glm::vec3& end) {
    const float length = glm::distance(end, joint.at);
    return length > kSamePosition ? glm::distance(end, tree[to].at) / length : INFINITY;
  };
  float gap = gap_at(joint.skin_end());
  if (joint.children.size() > kMostChildren) return gap;
  for (const int child : joint.children) {
    if (tree[child].children.empty()) gap = std::min(gap, gap_at(tree[child].at));
  }
  return gap;
}

void weigh_limb(const JointTree& tree, LimbKind kind, const LimbGuess& limb, Evidence& evidence) {
  int previous = kNoNode;
  for (int rank = 0; rank < 3; ++rank) {
    const int node = limb.joints[rank];
    if (node == kNoNode) continue;
    weigh_name(tree, node, next_slot(top_slot(kind), rank), evidence);
    if (previous != kNoNode) weigh_bone(tree, previous, node, evidence);
    const int parent = tree[node].parent;
    evidence.add_if(previous != kNoNode && parent != kNoNode && tree.carries(previous, parent) &&
                        tree[parent].plain() && tree.same_position(node, parent),
                    "limb joint sits on its parent");
    previous = node;
  }
  weigh_form(tree, kind, limb, evidence);
  if (tree.has_geometry()) weigh_shape(tree, kind, limb, evidence);
  if (tree.has_skin()) weigh_skin(tree, kind, limb, evidence);
}

void weigh_limb_in_clips(const JointTree& tree, LimbKind kind, const LimbGuess& limb,
                         Evidence& evidence) {
  constexpr float kPlainBend = 0.25F;  // How far its sine must vary.
  if (tree.frames().empty()) return;
  int previous = kNoNode;
  for (const int node : limb.joints) {
    if (node == kNoNode) continue;
    if (previous != kNoNode) weigh_bone_in_clips(tree, previous, node, evidence);
    previous = node;
  }
  if (!limb.whole()) return;
  const auto [top, middle, end] = limb.joints;
  glm::vec3 axis(0.0F);
  float total = 0.0F;
  float least = 1.0F;
  float most = 0.0F;
  for (const Pose* pose : tree.frames()) {
    const auto along = [pose](int a, int b) {
      return unit_or((*pose)[b].translation - (*pose)[a].translation, glm::vec3(0.0F));
    };
    const glm::vec3 normal = glm::cross(along(top, middle), along(middle, end));
    const float sine = glm::length(normal);
    axis += glm::conjugate((*pose)[top].rotation) * normal;
    total += sine;
    least = std::min(least, sine);
    most = std::max(most, sine);
  }
  const float bends = std::clamp((most - least) / kPlainBend, 0.0F, 1.0F);
  evidence.add(kind, "bends in clips", bends);
  evidence.add(kind, "is stiff in clips", 1.0F - bends);
  if (total > 0.0F) {
    evidence.add(kind, "bends as a hinge",
                 bends * smoothstep(0.8F, 1.0F, glm::length(axis) / total));
  }
}

}  // namespace understudy::mapping
