// Tells left from right by the way that the body faces, and by names. Names can be the wrong way
// round: a rigger may name the sides as the viewer sees them, and a left-handed tool mirrors them.
#include <cmath>
#include <utility>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

void weigh_names(const JointTree& tree, const LimbPair& pair, Evidence& evidence) {
  float agreeing = 0.0F;
  for (int which = 0; which < 2; ++which) {
    for (const int node : pair.limbs[which].joints) {
      if (node == kNoNode || tree[node].side == Side::Centre) continue;
      const bool agrees = index_of(tree[node].side) == which;
      if (tree[node].pin && !agrees) evidence.rule_out();
      agreeing += agrees ? 1.0F : -1.0F;
    }
  }
  evidence.add("sides agree with the names", std::tanh(agreeing));
}

/// The mean way from a joint to those that hang from it.
glm::vec3 toward_children(const JointTree& tree, int node) {
  glm::vec3 sum(0.0F);
  for (const int child : tree[node].children) {
    if (!tree[child].has(kControl | kHelper)) sum += tree[child].at - tree[node].at;
  }
  return unit_or(sum, glm::vec3(0.0F));
}

/// Knees and ankles are hinges whose axes point sideways however far they bend.
void weigh_legs(const JointTree& tree, const LimbPair& legs, Evidence& evidence) {
  constexpr float kSlightBend = 0.05F;  // A sine.
  constexpr float kPlainBend = 0.4F;
  const glm::vec3 left = unit_or(legs.across, {});
  for (const LimbGuess& leg : legs.limbs) {
    const auto [hip, knee, foot] = leg.joints;
    if (foot == kNoNode) continue;
    const glm::vec3 shin = tree.direction(knee == kNoNode ? hip : knee, foot);
    const auto ahead = [&](const glm::vec3& way) {
      return std::tanh(glm::dot(glm::cross(way, shin), left) / kPlainBend);
    };
    const float bend = glm::dot(glm::cross(tree.direction(hip, knee), shin), left);
    evidence.add("sides agree with the knees", (std::tanh(bend / kSlightBend) / 2.0F) + bend);
    // A foot that is an IK target may point anywhere.
    if (tree.carries(hip, foot))
      evidence.add("sides agree with the toes", ahead(toward_children(tree, foot)));
    evidence.add("sides agree with the skin of the feet",
                 ahead(unit_or(tree[foot].skin_end() - tree[foot].at, {})));
  }
  const auto& [a, b] = legs.limbs;
  if (!a.whole() || !b.whole() || tree.frames().empty()) return;
  float bends = 0.0F;
  for (const Pose* pose : tree.frames()) {
    const auto along = [pose](int from, int to) {
      return unit_or((*pose)[to].translation - (*pose)[from].translation, {});
    };
    for (const auto& [hip, knee, foot] : {a.joints, b.joints}) {
      bends += glm::dot(glm::cross(along(hip, knee), along(knee, foot)), along(b.top(), a.top()));
    }
  }
  evidence.add("sides agree with the knees in clips",
               std::tanh(bends / (kPlainBend * static_cast<float>(tree.frames().size()))));
}

/// Elbows bend forward, thumbs lie forward, and so does the face.
void weigh_upper_body(const JointTree& tree, const Body& body, Evidence& evidence) {
  constexpr float kSlightBend = 0.1F;  // A sine.
  const glm::vec3 forward = glm::cross(unit_or(body.arms.across, {}), TrunkAxis(tree, body).up);
  if (body.plan == BodyPlan::Quadruped) {
    evidence.add("sides agree with an animal's belly",
                 glm::dot(unit_or(body.arms.hang + body.legs.hang, {}), forward));
    return;
  }
  for (int limb = 0; limb < 2; ++limb) {
    const LimbGuess& arm = body.arms.limbs[limb];
    if (!arm.whole()) continue;
    const auto [shoulder, elbow, hand] = arm.joints;
    const glm::vec3 bend = tree.direction(elbow, hand) - tree.direction(shoulder, elbow);
    evidence.add("sides agree with the elbows", std::tanh(glm::dot(bend, forward) / kSlightBend));
    const Hand fingers = find_fingers(tree, body, limb);
    evidence.add(
        "sides agree with the thumbs",
        glm::dot(tree.direction(fingers[2].joints[0], fingers[kThumb].joints[1]), forward));
  }
  if (body.head != kNoNode) {
    evidence.add("sides agree with the face", glm::dot(toward_children(tree, body.head), forward));
  }
}

}  // namespace

void swap_sides(Body& body, Swaps swaps) {
  for (LimbPair* pair : {&body.arms, &body.legs}) {
    if (!swaps[pair == &body.arms ? 0 : 1]) continue;
    std::swap(pair->limbs[0], pair->limbs[1]);
    pair->across = -pair->across;
  }
}

void weigh_sides(const JointTree& tree, const Body& body, Swaps swaps, Evidence& evidence) {
  Body turned = body;
  swap_sides(turned, swaps);
  for (const LimbPair* pair : {&turned.arms, &turned.legs}) {
    weigh_names(tree, *pair, evidence);
    // Most files have the body face +Z, with its left along +X.
    evidence.add("sides agree with +X", unit_or(pair->across, {}).x);
  }
  // A trunk twists by less than a right angle, so that both pairs lie the same way round.
  evidence.add("sides are crossed",
               -glm::dot(unit_or(turned.arms.across, {}), unit_or(turned.legs.across, {})));
  // An animal's hock bends against its knee, and either may have been taken for the middle.
  if (body.plan == BodyPlan::Biped) weigh_legs(tree, turned.legs, evidence);
  weigh_upper_body(tree, turned, evidence);
}

}  // namespace understudy::mapping
