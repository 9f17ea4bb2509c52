// Tells left from right: by pins, then by names, then by the way the joints bend.
#include <utility>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

glm::vec3 direction(const JointTree& tree, int from, int to) {
  if (from == kNoNode || to == kNoNode || tree.same_position(from, to)) return glm::vec3(0.0F);
  return unit_or(tree[to].at - tree[from].at, glm::vec3(0.0F));
}

/// Positive if pins and names put the first limb on the left.
float named_vote(const JointTree& tree, const LimbPair& pair) {
  float vote = 0.0F;
  for (int which = 0; which < 2; ++which) {
    for (const int node : pair.limbs[which].joints) {
      if (node == kNoNode || tree[node].side == Side::Centre) continue;
      const float weight = tree[node].pin ? kPinned : 1.0F;
      vote += index_of(tree[node].side) == which ? weight : -weight;
    }
  }
  return vote;
}

/// Knees and ankles are hinges whose axes point sideways however far they bend.
glm::vec3 leftward_of_legs(const JointTree& tree, const LimbPair& legs) {
  glm::vec3 left(0.0F);
  for (const LimbCandidate& leg : legs.limbs) {
    const auto [hip, knee, foot] = leg.joints;
    const glm::vec3 shin = direction(tree, knee, foot);
    left += glm::cross(direction(tree, hip, knee), shin);
    if (foot == kNoNode) continue;
    int toes = find_toes(tree, leg);
    if (toes == kNoNode && tree[foot].height > 0) toes = tree[foot].children.front();
    left += glm::cross(direction(tree, foot, toes), shin);
  }
  return left;
}

/// Elbows bend forward, thumbs lie forward, and so does the face.
glm::vec3 leftward_of_upper_body(const JointTree& tree, const Body& body) {
  glm::vec3 forward(0.0F);
  for (const Side side : kSides) {
    const auto [shoulder, elbow, hand] = body.arms.limbs[index_of(side)].joints;
    forward += direction(tree, elbow, hand) - direction(tree, shoulder, elbow);
    const auto fingers = find_fingers(tree, body, side);
    forward += 0.5F * direction(tree, fingers[2][0], fingers[kThumb][1]);
  }
  if (body.head != kNoNode) {
    glm::vec3 face(0.0F);
    for (const int child : tree[body.head].children) face += direction(tree, body.head, child);
    forward += 0.5F * face / static_cast<float>(tree[body.head].children.size() + 1);
  }
  const int top = body.head != kNoNode ? body.head : body.chest();
  return glm::cross(direction(tree, body.hips, top), forward);
}

void swap_if(bool wrong, LimbPair& pair) {
  if (!wrong) return;
  std::swap(pair.limbs[0], pair.limbs[1]);
  pair.across = -pair.across;
}

}  // namespace

void order_sides(const JointTree& tree, Body& body) {
  const float arms_vote = named_vote(tree, body.arms);
  const float legs_vote = named_vote(tree, body.legs);
  swap_if(arms_vote < 0.0F, body.arms);
  swap_if(legs_vote < 0.0F, body.legs);
  if (arms_vote != 0.0F && legs_vote != 0.0F) return;

  // A trunk twists by less than a right angle, so that both pairs lie the same way round.
  const bool crossed = glm::dot(body.arms.across, body.legs.across) < 0.0F;
  swap_if(crossed, arms_vote == 0.0F ? body.arms : body.legs);
  if (arms_vote != 0.0F || legs_vote != 0.0F) return;

  const glm::vec3 none(0.0F);
  const float vote =
      glm::dot(leftward_of_legs(tree, body.legs), unit_or(body.legs.across, none)) +
      0.3F * glm::dot(leftward_of_upper_body(tree, body), unit_or(body.arms.across, none));
  swap_if(vote < 0.0F, body.arms);
  swap_if(vote < 0.0F, body.legs);
}

}  // namespace understudy::mapping
