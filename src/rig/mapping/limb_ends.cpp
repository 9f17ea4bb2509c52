// The clavicle before an arm, the toes beyond a foot, and what stands for a missing hand.
#include <algorithm>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

/// Whether the joint is one of several toes, in a foot that has no ball joint.
bool is_separate_toe(const JointTree& tree, int node, int foot) {
  const auto like_toe = [&](int child) {
    const bool in_a_row = tree[child].height > 0 &&
                          std::abs(tree[child].height - tree[node].height) <= 1 &&
                          tree.distance(child, node) < 0.7F * tree.distance(foot, node);
    return tree[child].plain() && (tree[child].part == NameClass::Toes ||
                                   (tree[child].part == NameClass::None && in_a_row));
  };
  const int parent = tree[node].parent;
  return tree.carries(foot, parent) && std::ranges::count_if(tree[parent].children, like_toe) > 2;
}

/// How far a joint is from the line between the middle of the shoulders and an arm, in its lengths.
float off_collar(const JointTree& tree, const Body& body, int arm, int node) {
  const glm::vec3 span = tree[arm].at - body.arms.centre;
  const float length = glm::length(span);
  if (length < kSamePosition) return 0.0F;
  const glm::vec3 offset = tree[node].at - body.arms.centre;
  const float along = std::clamp(glm::dot(offset, span) / (length * length), 0.1F, 0.6F);
  return glm::distance(offset, along * span) / length;
}

}  // namespace

std::vector<int> clavicle_guesses(const JointTree& tree, const Body& body, int limb) {
  const int arm = body.arms.limbs[limb].top();
  const int other_arm = body.arms.limbs[1 - limb].top();
  const Side named = arm == kNoNode ? kSides[limb] : tree[arm].side;
  std::vector<int> guesses{kNoNode};
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    const bool central = tree.carries(node, other_arm) || tree.carries(node, body.head) ||
                         tree.carries(node, body.chest()) || tree.carries(body.head, node);
    if (!joint.is_joint || central || body.in_limb(tree, node)) continue;
    const bool by_name = named != Side::Centre && joint.side == named &&
                         name_fit(joint, Slot::LeftShoulder) >= NameFit::Likely;
    const bool by_place =
        arm != kNoNode && tree.has_geometry() && joint.part == NameClass::None &&
        joint.parent == tree[arm].parent &&
        glm::dot(joint.at - body.arms.centre, tree[arm].at - body.arms.centre) > 0.0F;
    if (tree.carries(node, arm) || by_name || by_place) guesses.push_back(node);
  }
  return guesses;
}

void weigh_clavicle(const JointTree& tree, const Body& body, int limb, int clavicle,
                    Evidence& evidence) {
  evidence.add_if(clavicle == kNoNode, "clavicle is missing");
  if (clavicle == kNoNode) return;
  const Joint& joint = tree[clavicle];
  const int arm = body.arms.limbs[limb].top();
  tree.weigh_joint(clavicle, Slot::LeftShoulder, evidence);
  const NameFit fit = name_fit(joint, Slot::LeftShoulder);
  evidence.add_if(fit == NameFit::Own, "clavicle has its own name");
  evidence.add_if(fit == NameFit::Likely, "clavicle has a likely name");
  evidence.add_if(fit == NameFit::Possible, "clavicle has a possible name");
  evidence.add_if(fit == NameFit::Other, "clavicle has another name");
  evidence.add_if(tree.has_skin() && joint.own.joints > 0, "clavicle has skin");
  if (arm == kNoNode) return;
  const bool carries_arm = tree.carries(clavicle, arm);
  evidence.add_if(carries_arm, "clavicle carries the arm");
  const auto is_further_in = [&](int node) {
    return !tree.carries(node, body.arms.fork) && !tree.same_position(node, clavicle);
  };
  const bool innermost = joint.parent == kNoNode || !is_further_in(joint.parent);
  evidence.add_if(innermost, "clavicle is innermost");
  evidence.add_if(tree.same_position(clavicle, arm), "clavicle is in the arm's place");
  if (carries_arm) return;
  // A rig that hangs its arms from the spine seldom has a clavicle beside them.
  evidence.add_if(tree[arm].parent == body.arms.fork && tree.carries(body.hips, arm),
                  "clavicle is detached");
  evidence.add("clavicle is out of place", std::min(off_collar(tree, body, arm, clavicle), 2.0F));
}

std::vector<int> toes_guesses(const JointTree& tree, const Body& body, int limb) {
  const int foot = body.legs.limbs[limb].end();
  std::vector<int> guesses{kNoNode};
  for (int node = 0; node < tree.size() && foot != kNoNode; ++node) {
    const Joint& joint = tree[node];
    const bool named = joint.part == NameClass::Toes && joint.side != Side::Centre &&
                       joint.side == tree[foot].side;
    if (joint.is_joint && !tree.carries(node, foot) && (named || tree.carries(foot, node))) {
      guesses.push_back(node);
    }
  }
  return guesses;
}

void weigh_toes(const JointTree& tree, const Body& body, int limb, int toes, Evidence& evidence) {
  constexpr int kMostSteps = 3;
  constexpr float kStill = 0.5F * kDegree;
  evidence.add_if(toes == kNoNode, "toes are missing");
  if (toes == kNoNode) return;
  const Joint& joint = tree[toes];
  const int foot = body.legs.limbs[limb].end();
  tree.weigh_joint(toes, Slot::LeftToes, evidence);
  const NameFit fit = name_fit(joint, Slot::LeftToes);
  evidence.add_if(fit == NameFit::Own, "toes have their own name");
  evidence.add_if(fit == NameFit::Likely, "toes have a likely name");
  evidence.add_if(fit == NameFit::Possible, "toes have a possible name");
  evidence.add_if(fit == NameFit::Other, "toes have another name");
  evidence.add_if(is_separate_toe(tree, toes, foot), "toes are one of several");
  if (tree.carries(foot, toes)) {
    const auto passed = std::ranges::count_if(tree.path(foot, joint.parent),
                                              [&](int node) { return tree[node].plain(); });
    evidence.add("toes are far down the foot", std::min<int>(passed, kMostSteps));
    const float reach = tree.distance(foot, toes) + joint.reach + kSamePosition;
    evidence.add("toes are on a short branch",
                 std::max(1.0F - (reach / (tree[foot].reach + kSamePosition)), 0.0F));
  } else {
    evidence.add("toes are detached");
  }
  if (joint.children.empty() && fit == NameFit::Unnamed && joint.own.joints == 0) {
    const int hand = body.arms.limbs[0].end();
    evidence.add("toes are a leaf");
    evidence.add_if(hand != kNoNode && tree[hand].height == 1,
                    "toes are a leaf, and hands have ends");
    evidence.add("toes are a leaf, and fingers have ends", finger_ends(tree, hand));
    evidence.add_if(hand != kNoNode && tree[hand].height == 0,
                    "toes are a leaf, and hands have none");
    evidence.add_if(tree[foot].children.size() > 1, "toes are a leaf beside others");
    evidence.add_if(body.head != kNoNode && tree[body.head].size == 1,
                    "toes are a leaf, and the head is one too");
    evidence.add_if(body.head != kNoNode && tree[body.head].size == 2,
                    "toes are a leaf, and the head has an end");
  }
  if (tree.has_geometry()) {
    evidence.measure("toes from the ankle", tree.distance(foot, toes) / body.legs.length);
  }
  evidence.add_if(tree.has_skin() && joint.own.joints > 0, "toes have skin");
  evidence.add_if(tree.has_skin() && joint.branch.joints == 0, "toes are bare");
  evidence.add_if(!tree.frames().empty() && tree.turn_between(toes, foot) < kStill,
                  "toes never turn");
}

void take_palm_as_hand(const JointTree& tree, LimbGuess& arm) {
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

}  // namespace understudy::mapping
