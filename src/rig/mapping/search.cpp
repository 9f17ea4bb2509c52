// A beam search for the body: limbs, then mirrored pairs, then arms with legs, then a head.
#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>

#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

// The width of the beam at each step.
constexpr std::size_t kMostLimbs = 64;
constexpr std::size_t kMostPairs = 24;
constexpr std::size_t kMostBodies = 16;
constexpr std::size_t kMostHeads = 6;
/// A guess that scores so much below the best of its step is dropped.
constexpr float kHopeless = 22.0F;
/// How many guesses may share a joint, so that one limb's variants leave room for other limbs.
constexpr int kMostSharing = 10;

constexpr int kMostJointsInBone = 6;
constexpr float kShortestBone = 0.02F;
constexpr float kShortestLimb = 0.1F;
/// The way through the joints inside a bone, over the straight line.
constexpr float kMostDetour = 1.15F;

template <typename Guess>
void drop_hopeless(std::vector<Guess>& guesses) {
  if (guesses.empty()) return;
  const float least = std::ranges::max(guesses, {}, &Guess::score).score - kHopeless;
  std::erase_if(guesses, [least](const Guess& guess) { return guess.score < least; });
}

template <typename Guess, typename JointsOf>
void keep_varied(std::vector<Guess>& guesses, std::size_t most, JointsOf joints_of) {
  std::ranges::stable_sort(guesses, std::greater{}, &Guess::score);
  std::unordered_map<int, int> uses;
  std::vector<Guess> kept;
  for (const Guess& guess : guesses) {
    if (kept.size() == most) break;
    const auto joints = joints_of(guess);
    const auto crowded = [&](int node) { return node != kNoNode && uses[node] >= kMostSharing; };
    const auto same = [&](const Guess& other) { return joints_of(other) == joints; };
    // Joints that all guesses share, such as stated ones, crowd nothing out.
    const auto fresh = [&](int node) { return node != kNoNode && uses[node] == 0; };
    if (std::ranges::any_of(joints, crowded) && std::ranges::none_of(joints, fresh)) continue;
    if (std::ranges::any_of(joints,
                            [&](int n) { return crowded(n) && uses[n] >= 2 * kMostSharing; }))
      continue;
    if (std::ranges::any_of(kept, same)) continue;
    for (const int node : joints) ++uses[node];
    kept.push_back(guess);
  }
  guesses = std::move(kept);
}

/// Adds, to each node, the bones that end at it without being its ancestors.
void add_loose_bones(const JointTree& tree, std::vector<std::vector<int>>& before) {
  constexpr std::size_t kMostLoose = 48;
  constexpr std::size_t kMostMet = 3;
  constexpr int kMostBelowLoose = 4;  // Twist joints and an end marker.
  std::vector<int> loose;
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    if (joint.is_joint && joint.height <= kMostBelowLoose && joint.reach > 2.0F * kShortestBone)
      loose.push_back(node);
  }
  std::ranges::stable_sort(loose, std::greater{}, [&](int node) { return tree[node].reach; });
  loose.resize(std::min(loose.size(), kMostLoose));
  // A skin shows the end of a bone only roughly.
  const float widest_gap = tree.has_skin() ? 1.0F : 0.15F;
  for (const int from : loose) {
    std::vector<std::pair<float, int>> met;
    for (int to = 0; to < tree.size(); ++to) {
      if (!tree[to].is_joint || tree.carries(from, to) || tree.carries(to, from)) continue;
      if (tree.has_skin() && tree[to].branch.joints == 0) continue;
      if (const float gap = gap_after(tree, from, to); gap < widest_gap) met.emplace_back(gap, to);
    }
    std::ranges::sort(met);
    met.resize(std::min(met.size(), kMostMet));
    for (const auto& [gap, to] : met) before[to].push_back(from);
  }
}

/// Per node, the joints that might come before it in a limb: its near ancestors, and those whose
/// bones end at it, as a shin does at a foot that is an IK target.
std::vector<std::vector<int>> joints_before(const JointTree& tree) {
  std::vector<std::vector<int>> before(tree.size());
  for (int node = 0; node < tree.size(); ++node) {
    if (!tree[node].is_joint) continue;
    float way = 0.0F;
    int above = node;
    for (int step = 0; step < kMostJointsInBone && tree[above].parent != kNoNode; ++step) {
      way += tree[above].length;
      above = tree[above].parent;
      const float length = tree.distance(above, node);
      const bool is_bone =
          !tree.has_geometry() || (length > kShortestBone && way < kMostDetour * length);
      if (is_bone && tree[above].is_joint) before[node].push_back(above);
    }
  }
  add_loose_bones(tree, before);
  return before;
}

/// The few joints on `side` whose names suit `slot` best, and kNoNode.
std::vector<int> named_for(const JointTree& tree, Slot slot, Side side) {
  constexpr std::size_t kMost = 5;
  std::vector<int> nodes;
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    if (joint.side == side && name_fit(joint, slot) > NameFit::Unnamed) nodes.push_back(node);
  }
  std::ranges::stable_sort(nodes, std::greater{}, [&](int node) {
    const Joint& joint = tree[node];
    return std::tuple(joint.pin == on_side(side, slot), joint.plain(), !joint.has(kTwist),
                      !joint.control_prefix, name_fit(joint, slot), tree.quality(node));
  });
  nodes.resize(std::min(nodes.size(), kMost));
  nodes.push_back(kNoNode);
  return nodes;
}

/// Limbs that only their names hold together: in pieces, or with joints missing.
void offer_named(const JointTree& tree, Slot slot, Side side, const auto& offer) {
  const std::vector<int> middles = named_for(tree, next_slot(slot), side);
  const std::vector<int> ends = named_for(tree, next_slot(slot, 2), side);
  for (const int top : named_for(tree, slot, side)) {
    for (const int middle : middles) {
      for (const int end : ends) {
        if (top != end || (top == kNoNode && middle != kNoNode)) offer({top, middle, end});
      }
    }
  }
}

bool overlap(const JointTree& tree, const LimbGuess& a, const LimbGuess& b) {
  return std::ranges::any_of(a.joints, [&](int ours) {
    return std::ranges::any_of(b.joints, [&](int theirs) {
      return tree.carries(ours, theirs) || tree.carries(theirs, ours);
    });
  });
}

bool overlap(const JointTree& tree, const LimbPair& arms, const LimbPair& legs) {
  return std::ranges::any_of(arms.limbs, [&](const LimbGuess& arm) {
    return overlap(tree, arm, legs.limbs[0]) || overlap(tree, arm, legs.limbs[1]);
  });
}

/// A limb without its mirror image has only its names to speak for it.
bool can_be_alone(const JointTree& tree, LimbKind kind, const LimbGuess& limb) {
  for (int rank = 0; rank < 3; ++rank) {
    const int node = limb.joints[rank];
    if (node == kNoNode) continue;
    if (name_fit(tree[node], next_slot(top_slot(kind), rank)) >= NameFit::Likely) return true;
  }
  return false;
}

/// Any fork in a plant or a machine would pass for half a body with short limbs.
bool is_enough(const JointTree& tree, const LimbPair& arms, const LimbPair& legs) {
  if (arms.found() == legs.found()) return true;
  const LimbGuess& limb = (arms.found() ? arms : legs).limbs[0];
  return limb.whole() || can_be_alone(tree, arms.found() ? LimbKind::Arm : LimbKind::Leg, limb);
}

}  // namespace

std::vector<LimbGuess> find_limbs(const JointTree& tree, LimbKind kind) {
  std::vector<LimbGuess> limbs;
  const auto offer = [&](const std::array<int, 3>& joints) {
    LimbGuess limb{joints};
    Evidence evidence(tree.weights());
    weigh_limb(tree, kind, limb, evidence);
    limb.score = evidence.score();
    if (!evidence.is_ruled_out()) limbs.push_back(limb);
  };
  const std::vector<std::vector<int>> before = joints_before(tree);
  const auto offer_if_long = [&](const std::array<int, 3>& joints) {
    if (!tree.has_geometry() || length_of(tree, {joints}) > kShortestLimb) offer(joints);
  };
  for (int last = 0; last < tree.size(); ++last) {
    // A corrective or an end marker gets a slot only by the rest of its name.
    if (tree[last].has(kHelper | kEnd) && tree.has_names()) continue;
    // Without a name, a short limb needs something that shows where it ends.
    const bool has_stump = tree[last].is_joint && tree[last].reach > kShortestBone;
    if (has_stump) offer_if_long({last, kNoNode, kNoNode});
    for (const int previous : before[last]) {
      if (has_stump) offer_if_long({previous, last, kNoNode});
      if (has_stump) offer_if_long({previous, kNoNode, last});
      for (const int top : before[previous]) offer_if_long({top, previous, last});
    }
  }
  for (const Side side : kSides) offer_named(tree, top_slot(kind), side, offer);
  keep_varied(limbs, kMostLimbs, [](const LimbGuess& limb) { return limb.joints; });
  for (LimbGuess& limb : limbs) {
    Evidence evidence(tree.weights());
    weigh_limb_in_clips(tree, kind, limb, evidence);
    limb.score += evidence.score();
  }
  return limbs;
}

std::vector<LimbPair> find_pairs(const JointTree& tree, LimbKind kind,
                                 std::span<const LimbGuess> limbs) {
  std::vector<LimbPair> pairs;
  float best = 0.0F;
  const auto offer = [&](const LimbGuess& first, const LimbGuess& second) {
    LimbPair& pair = pairs.emplace_back(pair_up(tree, first, second));
    Evidence evidence(tree.weights());
    weigh_pair(tree, kind, pair, evidence);
    pair.score = first.score + second.score + evidence.score();
    best = std::max(best, pair.score);
  };
  for (auto first = limbs.begin(); first != limbs.end(); ++first) {
    if (can_be_alone(tree, kind, *first)) offer(*first, {});
    for (auto second = first + 1; second != limbs.end(); ++second) {
      const bool hopeless = first->score + second->score < best - (1.5F * kHopeless);
      if (!hopeless && !overlap(tree, *first, *second)) offer(*first, *second);
    }
  }
  drop_hopeless(pairs);
  keep_varied(pairs, kMostPairs, [](const LimbPair& pair) {
    const auto& [a, b] = pair.limbs;
    return std::array{a.joints[0], a.joints[1], a.end(), b.joints[0], b.joints[1], b.end()};
  });
  pairs.emplace_back();
  return pairs;
}

std::vector<Body> find_bodies(const JointTree& tree, std::span<const LimbPair> arms,
                              std::span<const LimbPair> legs) {
  std::vector<Body> bodies;
  for (const LimbPair& front : arms) {
    for (const LimbPair& hind : legs) {
      if (overlap(tree, front, hind) || !is_enough(tree, front, hind)) continue;
      for (const BodyPlan plan : {BodyPlan::Biped, BodyPlan::Quadruped}) {
        if (plan == BodyPlan::Quadruped && !(front.both() && hind.both())) continue;
        Body& body = bodies.emplace_back(Body{front, hind, plan});
        Evidence evidence(tree.weights());
        weigh_body(tree, body, evidence);
        body.score = front.score + hind.score + evidence.score();
      }
    }
  }
  drop_hopeless(bodies);
  std::ranges::stable_sort(bodies, std::greater{}, &Body::score);
  bodies.resize(std::min(bodies.size(), kMostBodies));
  return bodies;
}

std::vector<Body> with_heads(const JointTree& tree, std::span<const Body> bodies) {
  std::vector<Body> whole;
  for (const Body& body : bodies) {
    Evidence tried(tree.weights());
    weigh_trial(tree, body, tried);
    std::vector<std::pair<float, int>> heads;
    for (const int head : head_guesses(tree, body)) {
      Evidence evidence = tried;
      weigh_head(tree, body, head, evidence);
      heads.emplace_back(evidence.score(), head);
    }
    std::ranges::stable_sort(heads, std::greater{}, &std::pair<float, int>::first);
    heads.resize(std::min(heads.size(), kMostHeads));
    for (const auto& [score, head] : heads) {
      whole.push_back({body.arms, body.legs, body.plan, head, body.score + score});
    }
  }
  std::ranges::stable_sort(whole, std::greater{}, &Body::score);
  return whole;
}

}  // namespace understudy::mapping
