// A beam search for the four limbs: runs of three joints, then mirrored pairs, then a body.
// It goes by lengths, which survive posing, and never by directions.
#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>
#include <utility>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

/// The usual build of a limb.
struct Build {
  Slot top;
  float upper_to_lower;
  float width_to_length;  ///< The distance between the pair's top joints, to a limb's length.
  float length_to_trunk;
  float digits;  ///< What it is worth that the end fans out.
};

constexpr Build kArm{Slot::LeftUpperArm, 1.1F, 0.6F, 1.15F, 2.0F};
constexpr Build kLeg{Slot::LeftUpperLeg, 1.0F, 0.22F, 1.7F, 0.5F};

constexpr int kMostBonesInSegment = 6;
constexpr float kMissingJoint = 1.0F;
constexpr float kDetached = 2.0F;
constexpr float kShortestLimbBone = 0.05F;  // Body sizes.

int count_long_branches(const JointTree& tree, int node) {
  constexpr std::size_t kMostLookedAt = 32;
  const std::span children(tree[node].children);
  return static_cast<int>(
      std::ranges::count_if(children.first(std::min(children.size(), kMostLookedAt)),
                            [&](int child) { return tree[child].height > 0; }));
}

/// Whether `node` is named as a hand, but is the last third of a forearm, as Acclaim's wrist is.
bool ends_forearm(const JointTree& tree, int node) {
  const Joint& joint = tree[node];
  if (joint.part != NameClass::Hand || joint.pin || joint.parent == kNoNode) return false;
  return joint.length > kShortestLimbBone && std::ranges::any_of(joint.children, [&](int child) {
           const Joint& hand = tree[child];
           return hand.part == NameClass::Hand && hand.plain() && !hand.children.empty() &&
                  hand.length > 0.45F * joint.length &&
                  tree.distance(joint.parent, child) > 0.999F * (joint.length + hand.length);
         });
}

bool continues_parent(const JointTree& tree, int node) {
  const Joint& joint = tree[node];
  if (joint.parent == kNoNode || joint.part < NameClass::Thigh || joint.pin) return false;
  const Joint& parent = tree[joint.parent];
  return parent.part == joint.part && parent.plain() && !parent.has(kTwist) &&
         !ends_forearm(tree, joint.parent);
}

/// What it costs to pass over `node` inside a segment, as one does a twist joint.
float passing_cost(const JointTree& tree, int node) {
  const Joint& joint = tree[node];
  if (joint.pin) return kPinned;
  if (!joint.plain() || joint.has(kTwist) || continues_parent(tree, node) ||
      ends_forearm(tree, node)) {
    return 0.1F;
  }
  if (joint.part > NameClass::Arm) return 2.5F;
  return count_long_branches(tree, node) > 2 ? 3.0F : 1.0F;
}

/// Whether the end marker of `from` lies at `to`, as a shin's does at a foot that is an IK target.
bool ends_at(const JointTree& tree, int from, int to) {
  constexpr std::size_t kMostChildren = 4;
  if (tree[from].children.size() > kMostChildren || tree[to].is_end()) return false;
  return std::ranges::any_of(tree[from].children, [&](int child) {
    return tree[child].children.empty() && tree[child].length > kShortestLimbBone &&
           tree.distance(child, to) < 0.15F * tree[child].length;
  });
}

/// The cost of taking `from` and `to` as the two ends of one straight bone.
float segment_cost(const JointTree& tree, int from, int to) {
  if (tree.carries(to, from)) return -kImpossible;
  if (!tree.carries(from, to))
    return tree[from].height == 1 && ends_at(tree, from, to) ? 0.0F : kDetached;
  if (tree[to].depth - tree[from].depth > kMostBonesInSegment) return kDetached;
  float cost = 0.0F;
  float way = tree[to].length;
  for (int node = tree[to].parent; node != from; node = tree[node].parent) {
    cost += passing_cost(tree, node);
    way += tree[node].length;
  }
  const float detour = (way + kSamePosition) / (tree.distance(from, to) + kSamePosition) - 1.0F;
  return cost + std::min(20.0F * detour, 4.0F);
}

float shape_score(const JointTree& tree, const Build& build, const LimbCandidate& limb) {
  const auto [top, middle, end] = limb.joints;
  const float upper = tree.distance(top, middle);
  const float lower = tree.distance(middle, end);
  const float length = upper + lower + kSamePosition;
  // Limbs are the longest bones of a body, and little lies beyond them.
  float score = 4.0F + 4.0F * std::log(std::min(length, 0.7F) / 0.33F);
  score -= 1.5F * misfit(upper / lower, build.upper_to_lower, 0.25F);
  score -= 4.0F * smoothstep(0.4F, 1.2F, tree[end].reach / length);
  // A joint of the trunk carries much more than one limb.
  score -= 3.0F * smoothstep(1.1F, 1.6F, tree[top].reach / (length + tree[end].reach));
  if (count_long_branches(tree, end) > 2) score += build.digits;
  return std::max(score, -3.0F);
}

Side named_side(const JointTree& tree, const LimbCandidate& limb) {
  Side side = Side::Centre;
  for (const int node : limb.joints) {
    if (node == kNoNode) continue;
    if (tree[node].pin) return tree[node].side;
    if (side == Side::Centre) side = tree[node].side;
  }
  return side;
}

float joint_score(const JointTree& tree, const Build& build, const LimbCandidate& limb) {
  float score = 0.0F;
  for (int rank = 0; rank < 3; ++rank) {
    const int node = limb.joints[rank];
    if (node == kNoNode) {
      score -= kMissingJoint;
    } else {
      score += tree.fit(node, next_slot(build.top, rank));
      if (continues_parent(tree, node)) score -= 1.5F;
    }
  }
  return score;
}

LimbCandidate scored(const JointTree& tree, const Build& build, const std::array<int, 3>& joints) {
  LimbCandidate limb{.joints = joints};
  limb.score = joint_score(tree, build, limb);
  int previous = kNoNode;
  for (const int node : joints) {
    if (node == kNoNode) continue;
    if (previous != kNoNode) limb.score -= segment_cost(tree, previous, node);
    previous = node;
  }
  if (limb.whole() && tree.has_geometry()) limb.score += shape_score(tree, build, limb);
  return limb;
}

/// Runs of three joints down the hierarchy.
void add_connected(const JointTree& tree, const Build& build, std::vector<LimbCandidate>& limbs) {
  // A stubby limb is unlikely by itself, but may be borne out by the rest of the body.
  const float least = tree.has_geometry() ? -2.0F : 0.0F;
  for (int end = 0; end < tree.size(); ++end) {
    if (tree.fit(end, next_slot(build.top, 2)) < -2.0F * kNameFits) continue;
    int middle = tree[end].parent;
    for (int i = 0; i < kMostBonesInSegment && middle != kNoNode; ++i) {
      int top = tree[middle].parent;
      for (int j = 0; j < kMostBonesInSegment && top != kNoNode; ++j) {
        const LimbCandidate limb = scored(tree, build, {top, middle, end});
        if (limb.score > least) limbs.push_back(limb);
        top = tree[top].parent;
      }
      middle = tree[middle].parent;
    }
  }
}

/// Limbs of two joints whose end hangs elsewhere, and meets them by its position.
void add_bridged(const JointTree& tree, const Build& build, std::vector<LimbCandidate>& limbs) {
  constexpr int kMostTried = 64;
  int tried = 0;
  for (int middle = 0; middle < tree.size() && tried < kMostTried; ++middle) {
    const Joint& joint = tree[middle];
    if (joint.height != 1 || std::min(joint.length, joint.reach) < kShortestLimbBone) continue;
    ++tried;
    for (int end = 0; end < tree.size(); ++end) {
      if (tree.carries(joint.parent, end) || !ends_at(tree, middle, end)) continue;
      LimbCandidate limb = scored(tree, build, {joint.parent, middle, end});
      limb.score += 1.5F;  // Joints seldom meet by chance.
      if (limb.score > 0.0F) limbs.push_back(limb);
    }
  }
}

/// The few joints on `side` whose names suit `slot` best, and kNoNode.
std::vector<int> named_for(const JointTree& tree, Slot slot, Side side) {
  constexpr std::size_t kMost = 4;
  std::vector<int> nodes;
  for (int node = 0; node < tree.size(); ++node) {
    if (tree[node].side == side && tree.fit(node, slot) > 0.0F) nodes.push_back(node);
  }
  std::ranges::stable_sort(nodes, std::greater{}, [&](int node) { return tree.fit(node, slot); });
  nodes.resize(std::min(nodes.size(), kMost));
  nodes.push_back(kNoNode);
  return nodes;
}

/// Limbs that only their names hold together: in pieces, or with joints missing.
void add_named(const JointTree& tree, const Build& build, Side side,
               std::vector<LimbCandidate>& limbs) {
  const std::vector<int> middles = named_for(tree, next_slot(build.top), side);
  const std::vector<int> ends = named_for(tree, next_slot(build.top, 2), side);
  for (const int top : named_for(tree, build.top, side)) {
    for (const int middle : middles) {
      for (const int end : ends) {
        const LimbCandidate limb = scored(tree, build, {top, middle, end});
        if (limb.score > 0.0F && (top != end || top == kNoNode)) limbs.push_back(limb);
      }
    }
  }
}

/// Keeps the best `most`, but few that share a joint, so that one limb's variants leave room.
template <typename Candidate, typename JointsOf>
void keep_varied(std::vector<Candidate>& candidates, std::size_t most, JointsOf joints_of) {
  constexpr int kMostSharing = 4;
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  std::unordered_map<int, int> uses;
  std::vector<Candidate> kept;
  for (const Candidate& candidate : candidates) {
    if (kept.size() == most) break;
    const auto joints = joints_of(candidate);
    const auto crowded = [&](int node) { return node != kNoNode && uses[node] >= kMostSharing; };
    const auto same = [&](const Candidate& other) { return joints_of(other) == joints; };
    if (std::ranges::any_of(joints, crowded) || std::ranges::any_of(kept, same)) continue;
    for (const int node : joints) ++uses[node];
    kept.push_back(candidate);
  }
  candidates = std::move(kept);
}

bool overlap(const JointTree& tree, const LimbCandidate& a, const LimbCandidate& b) {
  return std::ranges::any_of(b.joints, [&](int node) { return tree.carries(a.top(), node); }) ||
         std::ranges::any_of(a.joints, [&](int node) {
           return tree.carries(b.top(), node) ||
                  (node != kNoNode && std::ranges::count(b.joints, node) > 0);
         });
}

float length_of(const JointTree& tree, const LimbCandidate& limb) {
  float length = 0.0F;
  int previous = limb.top();
  for (const int node : limb.joints) {
    if (node != kNoNode) length += tree.distance(std::exchange(previous, node), node);
  }
  return length;
}

float asymmetry(const JointTree& tree, const LimbPair& pair) {
  const auto& [a, b] = pair.limbs;
  float cost = a.whole() == b.whole() ? 0.0F : 1.0F;
  if (tree[a.top()].depth != tree[b.top()].depth) cost += 1.5F;
  if (!a.whole() || !b.whole() || !tree.has_geometry()) return cost;
  for (int bone = 0; bone < 2; ++bone) {
    const float first = tree.distance(a.joints[bone], a.joints[bone + 1]);
    const float second = tree.distance(b.joints[bone], b.joints[bone + 1]);
    cost += misfit(first / second, 1.0F, 0.04F);
  }
  return cost;
}

LimbPair paired(const JointTree& tree, const Build& build, const LimbCandidate& a,
                const LimbCandidate& b) {
  LimbPair pair{.limbs = {a, b},
                .fork = tree.fork(a.top(), b.top()),
                .score = a.score + b.score + 1.0F,
                .centre = (tree[a.top()].at + tree[b.top()].at) / 2.0F,
                .across = tree[a.top()].at - tree[b.top()].at,
                .length = (length_of(tree, a) + length_of(tree, b)) / 2.0F};
  pair.score -= asymmetry(tree, pair);
  const Side side = named_side(tree, a);
  const Side other_side = named_side(tree, b);
  if (side != Side::Centre && other_side != Side::Centre) {
    pair.score += side == other_side ? -8.0F : 2.0F;
  }
  if (tree.has_geometry() && a.whole() && b.whole()) {
    pair.score -=
        2.0F * misfit(glm::length(pair.across) / pair.length, build.width_to_length, 0.5F);
  }
  return pair;
}

/// A limb without its mirror image has only its names to speak for it.
LimbPair alone(const JointTree& tree, const Build& build, const LimbCandidate& limb) {
  return {.limbs = {limb, LimbCandidate{}},
          .fork = tree[limb.top()].parent,
          .score = std::min(limb.score, joint_score(tree, build, limb)) - 0.5F,
          .centre = tree[limb.top()].at,
          .length = length_of(tree, limb)};
}

/// The likeliest pairs of one build, and last the empty pair.
std::vector<LimbPair> find_pairs(const JointTree& tree, const Build& build) {
  constexpr std::size_t kMostLimbs = 64;
  constexpr std::size_t kMostPairs = 32;
  std::vector<LimbCandidate> limbs;
  add_connected(tree, build, limbs);
  add_bridged(tree, build, limbs);
  for (const Side side : kSides) add_named(tree, build, side, limbs);
  keep_varied(limbs, kMostLimbs, [](const LimbCandidate& limb) { return limb.joints; });

  std::vector<LimbPair> pairs;
  for (auto a = limbs.begin(); a != limbs.end(); ++a) {
    if (const LimbPair lone = alone(tree, build, *a); lone.score > 0.0F) pairs.push_back(lone);
    for (auto b = a + 1; b != limbs.end(); ++b) {
      if (!overlap(tree, *a, *b)) pairs.push_back(paired(tree, build, *a, *b));
    }
  }
  std::erase_if(pairs, [](const LimbPair& pair) { return pair.score <= -6.0F; });
  keep_varied(pairs, kMostPairs, [](const LimbPair& pair) {
    const auto& [a, b] = pair.limbs;
    return std::array{a.joints[0], a.joints[1], a.end(), b.joints[0], b.joints[1], b.end()};
  });
  pairs.emplace_back();
  return pairs;
}

/// How well two pairs make one body.
float body_score(const JointTree& tree, const LimbPair& arms, const LimbPair& legs) {
  float score = arms.score + legs.score;
  if (!arms.found() || !legs.found()) return score;
  for (const LimbCandidate& arm : arms.limbs) {
    for (const LimbCandidate& leg : legs.limbs) {
      if (overlap(tree, arm, leg)) return kImpossible;
    }
  }
  if (arms.fork != kNoNode && legs.fork != kNoNode) {  // Skeletons are rooted at the hips.
    const int lead = tree[arms.fork].depth - tree[legs.fork].depth;
    score += 2.5F * static_cast<float>(std::clamp(lead, -1, 1));
  }
  if (arms.length > 0.0F && legs.length > 0.0F) {
    const float trunk = glm::distance(arms.centre, legs.centre);
    score += 3.5F - misfit(arms.length / trunk, kArm.length_to_trunk, 0.5F) -
             misfit(legs.length / trunk, kLeg.length_to_trunk, 0.5F);
  }
  return score;
}

bool is_separate_toe(const JointTree& tree, int node, int foot) {
  const auto like_toe = [&](int child) {
    return tree[child].plain() && (tree[child].part == NameClass::Toes ||
                                   (tree[child].part == NameClass::None && tree[child].height > 0));
  };
  const int parent = tree[node].parent;
  return !tree[node].pin && tree.carries(foot, parent) &&
         std::ranges::count_if(tree[parent].children, like_toe) > 2;
}

}  // namespace

Body find_limbs(const JointTree& tree) {
  Body body;
  float best = 0.0F;
  const std::vector<LimbPair> all_legs = find_pairs(tree, kLeg);
  for (const LimbPair& arms : find_pairs(tree, kArm)) {
    for (const LimbPair& legs : all_legs) {
      const float score = body_score(tree, arms, legs);
      if (score <= best) continue;
      best = score;
      body.arms = arms;
      body.legs = legs;
    }
  }
  complete_limbs(tree, body);
  const int toes = find_toes(tree, body.legs.limbs[0]);
  body.has_end_joints =
      toes != kNoNode && tree[toes].size == 2 && tree[tree[toes].children.front()].is_joint;
  return body;
}

int find_toes(const JointTree& tree, const LimbCandidate& leg) {
  const int foot = leg.end();
  if (foot == kNoNode) return kNoNode;
  Best best;
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    const bool below = node != foot && tree.carries(foot, node);
    const bool named = joint.part == NameClass::Toes && joint.side != Side::Centre &&
                       joint.side == tree[foot].side;
    if (!below && !named) continue;
    float score = 2.5F + tree.fit(node, Slot::LeftToes) - segment_cost(tree, foot, node) / 2.0F;
    if (!below) score -= kDetached;
    if (joint.height > 0) score += 0.5F;
    if (continues_parent(tree, node) && joint.parent != foot) score -= 1.5F;
    if (tree.has_geometry()) {
      score -= misfit(tree.distance(foot, node) / length_of(tree, leg), 0.18F, 0.5F);
    }
    best.offer(node, score);
  }
  return best.node != kNoNode && is_separate_toe(tree, best.node, foot) ? kNoNode : best.node;
}

int find_clavicle(const JointTree& tree, const Body& body, Side side) {
  const int arm = body.arms.limbs[index_of(side)].top();
  const int other_arm = body.arms.limbs[1 - index_of(side)].top();
  const Side named = arm == kNoNode ? side : tree[arm].side;
  Best best;
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    const bool central = tree.carries(node, other_arm) || tree.carries(node, body.head) ||
                         tree.carries(node, body.chest());
    if (central || tree.carries(arm, node)) continue;
    float score = tree.fit(node, Slot::LeftShoulder);
    if (tree.carries(node, arm)) {
      // Of several, the one that swings the shoulder furthest.
      score += 2.0F + std::min(tree.distance(node, arm), 0.2F);
    } else if (named != Side::Centre && joint.side == named) {
      score -= 1.0F;
    } else {
      continue;
    }
    best.offer(node, score);
  }
  return best.node;
}

}  // namespace understudy::mapping
