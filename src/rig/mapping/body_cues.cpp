// What speaks for two limbs being a pair, and for two pairs being one body.
#include <algorithm>
#include <cmath>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

Side named_side(const JointTree& tree, const LimbGuess& limb) {
  Side side = Side::Centre;
  for (const int node : limb.joints) {
    if (node == kNoNode) continue;
    if (tree[node].pin) return tree[node].side;
    if (side == Side::Centre) side = tree[node].side;
  }
  return side;
}

/// The hand or foot; for a limb that has none, the end of its skin or its last bone.
glm::vec3 far_point(const JointTree& tree, const LimbGuess& limb) {
  const Joint& last = tree[limb.last()];
  if (limb.end() != kNoNode) return last.at;
  return last.branch.shows() || last.children.empty() ? last.skin_end()
                                                      : tree[last.children.front()].at;
}

void weigh_symmetry(const JointTree& tree, const LimbPair& pair, Evidence& evidence) {
  constexpr float kLengthSpread = 0.04F;
  constexpr float kMirrorSlack = 0.03F;  // Of the limb's length.
  const auto& [a, b] = pair.limbs;
  const glm::vec3 normal = unit_or(pair.across, kLeft);
  evidence.add_if(tree[a.top()].depth != tree[b.top()].depth, "pair differs in depth");
  float off_mirror = 0.0F;
  for (int rank = 0; rank < 3; ++rank) {
    const int first = a.joints[rank];
    const int second = b.joints[rank];
    evidence.add_if((first == kNoNode) != (second == kNoNode), "pair differs in joints");
    if (first == kNoNode || second == kNoNode) continue;
    evidence.add_if(tree[first].height != tree[second].height, "pair differs in branches");
    if (first == a.top() || !tree.has_geometry()) continue;
    const int before = a.joints[1] != kNoNode && b.joints[1] != kNoNode ? rank - 1 : 0;
    if (a.joints[before] == kNoNode || b.joints[before] == kNoNode) continue;
    const glm::vec3 ours = tree[first].at - tree[a.joints[before]].at;
    const glm::vec3 theirs = tree[second].at - tree[b.joints[before]].at;
    evidence.add("pair differs in lengths",
                 misfit((glm::length(ours) + kSamePosition) / (glm::length(theirs) + kSamePosition),
                        1.0F, kLengthSpread));
    off_mirror += glm::distance(glm::reflect(ours, normal), theirs);
  }
  evidence.add("pair is not mirrored",
               std::log1p(off_mirror / (kMirrorSlack * (pair.length + kSamePosition))));
}

bool has_named(const JointTree& tree, int top, const auto& is_wanted) {
  constexpr std::size_t kMostLookedAt = 64;
  const std::span<const int> nodes = tree.subtree(top);
  return std::ranges::any_of(nodes.first(std::min(nodes.size(), kMostLookedAt)),
                             [&](int node) { return is_wanted(tree[node]); });
}

bool has_tail(const JointTree& tree, const Body& body) {
  constexpr std::size_t kMostChildren = 32;
  if (body.legs.fork == kNoNode || tree[body.legs.fork].children.size() > kMostChildren)
    return false;
  return std::ranges::any_of(tree[body.legs.fork].children, [&](int child) {
    return tree[child].part == NameClass::Tail ||
           (tree[child].height > 1 && points_like_tail(tree, body, child));
  });
}

void weigh_biped(const Body& body, const TrunkAxis& axis, Evidence& evidence) {
  evidence.measure("biped's arm", body.arms.length / axis.length);
  evidence.measure("biped's leg", body.legs.length / axis.length);
  evidence.add("biped's legs point away", -glm::dot(unit_or(body.legs.hang, {}), axis.up));
  evidence.add("biped stands along +Y", axis.up.y);
  if (!body.arms.both() || !body.legs.both()) return;
  const float shoulders = glm::length(body.arms.across);
  evidence.measure("biped's shoulders", shoulders / axis.length);
  evidence.measure("biped's shoulders to hips", shoulders / glm::length(body.legs.across));
}

void weigh_animal(const JointTree& tree, const Body& body, const TrunkAxis& axis,
                  Evidence& evidence) {
  const auto& [left, right] = body.arms.limbs;
  evidence.add("animal");
  evidence.add_if(has_tail(tree, body), "animal has a tail");
  evidence.add_if(tree[left.top()].has(kFront), "animal's forelegs are so named");
  evidence.add_if(
      !tree[left.last()].has(kFront | kOfLeg) && tree[left.last()].part == NameClass::Hand,
      "animal's forelegs are named as arms");
  evidence.add_if(tree[left.last()].long_branches > 2, "animal has fingers");
  evidence.add_if(has_named(tree, left.last(), [](const Joint& j) { return j.digit == kThumb; }),
                  "animal has thumbs");
  evidence.add_if(!axis.known(), "animal has no positions");
  if (!axis.known()) return;

  evidence.measure("animal's leg", body.legs.length / axis.length);
  evidence.measure("animal's shoulders", glm::length(body.arms.across) / axis.length);
  evidence.measure("animal's foreleg to leg", body.arms.length / body.legs.length);
  glm::vec3 belly = glm::cross(unit_or(body.legs.across, kLeft), axis.up);
  if (glm::dot(belly, body.legs.hang) < 0.0F) belly = -belly;
  evidence.add("animal's legs hang from its belly",
               std::min(glm::dot(unit_or(body.arms.hang, {}), belly),
                        glm::dot(unit_or(body.legs.hang, {}), belly)));
  const auto hang = [&](const LimbGuess& limb) {
    return unit_or(far_point(tree, limb) - tree[limb.top()].at, {});
  };
  evidence.add("animal's forelegs are parallel", glm::dot(hang(left), hang(right)));
  const glm::vec3 between_paws =
      body.arms.centre + body.arms.hang - body.legs.centre - body.legs.hang;
  const glm::vec3 down = unit_or(body.arms.hang + body.legs.hang, {});
  evidence.add("animal's paws are uneven", std::abs(glm::dot(unit_or(between_paws, {}), down)));
  evidence.add("animal's back is level", 1.0F - std::abs(axis.up.y));
}

/// Whether the user's word is against this plan.
bool is_overruled(const JointTree& tree, const Body& body) {
  if (body.plan == BodyPlan::Quadruped) {
    for (int slot = index_of(Slot::LeftShoulder); slot < kSlotCount; ++slot) {
      if (tree.pinned(slot_at(slot)).value_or(kNoNode) != kNoNode) return true;
    }
    return false;
  }
  return body.arms.both() && body.legs.both() &&
         std::ranges::all_of(body.arms.limbs, [&](const LimbGuess& arm) {
           return tree[arm.last()].is_foreleg && !tree[arm.last()].pin;
         });
}

}  // namespace

bool Body::in_limb(const JointTree& tree, int node) const {
  const auto holds = [&](const LimbGuess& limb) {
    return std::ranges::any_of(limb.joints, [&](int joint) { return tree.carries(joint, node); });
  };
  return std::ranges::any_of(arms.limbs, holds) || std::ranges::any_of(legs.limbs, holds);
}

TrunkAxis::TrunkAxis(const JointTree& tree, const Body& body) {
  if (!body.arms.found()) return;
  glm::vec3 bottom = body.legs.centre;
  if (!body.legs.found()) {
    if (body.arms.fork == kNoNode) return;
    const int below = tree[body.arms.fork].parent;
    bottom = tree[below == kNoNode ? body.arms.fork : below].at;
  }
  shoulders = body.arms.centre;
  up = unit_or(shoulders - bottom, glm::vec3(0.0F));
  length = glm::distance(shoulders, bottom);
}

float TrunkAxis::height(const glm::vec3& at) const {
  return known() ? glm::dot(at - shoulders, up) / length : 0.0F;
}

LimbPair pair_up(const JointTree& tree, const LimbGuess& first, const LimbGuess& second) {
  const LimbGuess& other = second.found() ? second : first;
  const glm::vec3 centre = (tree[first.top()].at + tree[other.top()].at) / 2.0F;
  return {.limbs = {first, second},
          .fork = second.found() ? tree.fork(first.top(), second.top()) : tree[first.top()].parent,
          .centre = centre,
          .across = tree[first.top()].at - tree[other.top()].at,
          .hang = ((far_point(tree, first) + far_point(tree, other)) / 2.0F) - centre,
          .length = (length_of(tree, first) + length_of(tree, other)) / 2.0F};
}

void weigh_pair(const JointTree& tree, LimbKind kind, const LimbPair& pair, Evidence& evidence) {
  evidence.add_if(pair.found() && !pair.both(), kind, "is alone");
  if (!pair.both()) return;
  const auto& [a, b] = pair.limbs;
  evidence.add(kind, "is paired");
  weigh_symmetry(tree, pair, evidence);
  const Side side = named_side(tree, a);
  const Side other_side = named_side(tree, b);
  if (side != Side::Centre && other_side != Side::Centre) {
    evidence.add_if(side != other_side, "pair has opposite sides");
    evidence.add_if(side == other_side, "pair has one side");
  }
  const int steps = pair.fork == kNoNode ? 0 : tree[a.top()].depth - tree[pair.fork].depth;
  evidence.add_if(steps == 1, kind, "hangs straight from the fork");
  evidence.add_if(steps == 2, kind, "hangs one joint from the fork");
  if (!tree.has_geometry() || pair.length < kSamePosition) return;
  evidence.measure(kind, "spacing to length", glm::length(pair.across) / pair.length);
  evidence.add(kind, "runs beside its twin",
               glm::dot(unit_or(far_point(tree, a) - tree[a.top()].at, {}),
                        unit_or(far_point(tree, b) - tree[b.top()].at, {})));
  if (steps > 1 && tree[b.top()].parent != pair.fork) {
    // Those joints would be the limbs' own tops.
    const int above = tree[a.top()].parent;
    evidence.add(kind, "hangs from joints far apart",
                 std::min(tree.distance(above, tree[b.top()].parent) / pair.length, 1.0F));
    if (tree[above].branch.shows()) {
      evidence.add(kind, "leaves skin above it",
                   1.0F - (tree[a.top()].branch.share / tree[above].branch.share));
    }
  }
  const float from_fork =
      pair.fork == kNoNode ? INFINITY : glm::distance(tree[pair.fork].at, pair.centre);
  evidence.add(kind, "is far from the fork", std::min(from_fork / pair.length, 1.0F));
}

void weigh_body(const JointTree& tree, const Body& body, Evidence& evidence) {
  if (is_overruled(tree, body)) evidence.rule_out();
  if (!body.arms.found() || !body.legs.found()) return;
  evidence.add("body has four limbs");
  if (body.arms.fork != body.legs.fork) {
    evidence.add_if(tree.carries(body.legs.fork, body.arms.fork),
                    "body's hips carry its shoulders");
    evidence.add_if(tree.carries(body.arms.fork, body.legs.fork),
                    "body's shoulders carry its hips");
  }
  const TrunkAxis axis(tree, body);
  if (tree.has_geometry() && body.arms.both() && body.legs.both()) {
    const glm::vec3 shoulders = unit_or(body.arms.across, {});
    const glm::vec3 hips = unit_or(body.legs.across, {});
    const float askew = glm::length(glm::cross(shoulders, hips)) +
                        std::abs(glm::dot(shoulders, axis.up)) + std::abs(glm::dot(hips, axis.up));
    evidence.add("body's girdles are askew", askew);
  }
  if (body.plan == BodyPlan::Quadruped) {
    weigh_animal(tree, body, axis, evidence);
  } else if (tree.has_geometry()) {
    weigh_biped(body, axis, evidence);
  }
}

}  // namespace understudy::mapping
