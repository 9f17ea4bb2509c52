// What speaks for a joint being the head, and not the neck, the top of the head, a jaw or hair.
#include <algorithm>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

/// Whether the children go different ways, as a face's do. A twist joint lies in line with its
/// sibling, and a face may have a root of its own in the head's place.
bool is_fork(const JointTree& tree, const Joint& joint) {
  constexpr float kApart = 25.0F * kDegree;
  if (joint.children.size() == 1) {
    const Joint& child = tree[joint.children.front()];
    return joint.plain() && joint.skinned && child.length < kSamePosition &&
           child.children.size() > 2;
  }
  if (joint.children.size() != 2) return joint.children.size() > 2;
  const Joint& a = tree[joint.children[0]];
  const Joint& b = tree[joint.children[1]];
  return std::min(a.length, b.length) > kSamePosition &&
         angle_between(a.at - joint.at, b.at - joint.at) > kApart;
}

bool carries_limb(const JointTree& tree, const Body& body, int node) {
  return body.arms.hangs_from(tree, node) || body.legs.hangs_from(tree, node);
}

/// How the other ends of the body are built shows whether leaves are joints or only markers.
void weigh_leaf(const JointTree& tree, const Body& body, const Joint& head, Evidence& evidence) {
  if (head.size == 2) {
    const int foot = body.legs.limbs[0].end();
    evidence.add_if(!tree[head.children.front()].is_joint, "head has an end site");
    evidence.add("head has one leaf");
    evidence.add_if(foot != kNoNode && tree[foot].height > 1,
                    "head has one leaf, and toes have ends");
  }
  if (head.size > 1) return;
  evidence.add("head is a leaf");
  if (const int foot = body.legs.limbs[0].end(); foot != kNoNode) {
    evidence.add_if(tree[foot].height > 1, "head is a leaf, and toes have ends");
    evidence.add_if(tree[foot].height == 0, "head is a leaf, and feet have none");
  }
  if (const int hand = body.arms.limbs[0].end(); hand != kNoNode) {
    evidence.add_if(tree[hand].height == 0, "head is a leaf, and hands have none");
    evidence.add_if(tree[hand].height == 1, "head is a leaf, and hands have ends");
    evidence.add("head is a leaf, and fingers have ends", finger_ends(tree, hand));
  }
}

void weigh_place(const JointTree& tree, const Body& body, int node, Evidence& evidence) {
  const TrunkAxis axis(tree, body);
  if (!axis.known()) return;
  const Joint& head = tree[node];
  const glm::vec3 offset = (head.at - axis.shoulders) / axis.length;
  const float aside = std::abs(glm::dot(offset, unit_or(body.arms.across, {})));
  evidence.add("head is aside", std::sqrt(std::min(aside, 1.0F)));
  evidence.add("head is below the shoulders", smoothstep(-0.1F, 0.3F, -axis.height(head.at)));
  if (body.legs.found()) evidence.measure("head from the shoulders", glm::length(offset));
  evidence.add_if(head.length < kSamePosition, "head is in its parent's place");
  if (!body.legs.found()) return;
  if (head.reach < kSamePosition || head.children.empty()) {
    evidence.measure("head, as a leaf, from its parent", head.length / axis.length);
  } else if (head.children.size() == 1 && tree[head.children.front()].length > kSamePosition) {
    // Straight on lies the crown or else the head itself; off to the front, a jaw.
    constexpr float kStraightOn = 40.0F * kDegree;
    const int child = head.children.front();
    const glm::vec3 onward =
        body.plan == BodyPlan::Biped ? axis.up : tree.direction(head.parent, node);
    if (angle_between(tree.direction(node, child), onward) < kStraightOn) {
      evidence.measure("head to its only child", tree[child].length / axis.length);
      // A skull is longer than a bone of the neck.
      evidence.add("head is no longer than the neck",
                   smoothstep(0.55F, 0.9F, head.length / tree[child].length));
    } else {
      evidence.add("head has one child, off to the front");
    }
  }
}

/// The run of joints from the trunk to the head, and what goes on beyond it.
void weigh_run(const JointTree& tree, const Body& body, int node, Evidence& evidence) {
  constexpr int kLongestNeck = 8;
  const Joint& head = tree[node];
  int first = node;
  int necks = 0;
  bool beyond_fork = false;
  for (; necks < kLongestNeck; ++necks) {
    const int above = tree[first].parent;
    if (above == kNoNode || !tree[above].is_joint || carries_limb(tree, body, above)) break;
    beyond_fork = beyond_fork || is_fork(tree, tree[above]);
    first = above;
  }
  if (body.arms.found()) {
    evidence.add_if(tree[first].parent != body.arms.fork, "head is detached");
    evidence.add_if(necks == 0, "head has no neck");
    evidence.add("head is far up the neck", std::max(necks - 1, 0));
  }
  evidence.add_if(beyond_fork, "head is beyond a fork");
  evidence.add_if(!beyond_fork && is_fork(tree, head), "head is the first fork");
  // A neck has one child that carries nearly all the rest.
  const auto is_main = [&](int child) { return 3 * tree[child].size > 2 * (head.size - 1); };
  const auto main = std::ranges::find_if(head.children, is_main);
  if (main != head.children.end() && tree[*main].part < NameClass::Face) {
    evidence.add_if(is_fork(tree, tree[*main]), "head is before a fork");
    evidence.add_if(tree[*main].height > 0 && !is_fork(tree, tree[*main]),
                    "head is before a plain run");
  }
  evidence.add("head is on a side branch",
               1.0F - ((head.size + necks) / static_cast<float>(tree[first].size)));
  if (!tree.has_skin()) return;
  evidence.add_if(head.branch.joints == 0, "head is bare");
  evidence.add_if(head.own.joints > 0, "head has skin");
  if (tree[first].branch.shows()) {
    evidence.add("head carries the skin there", head.branch.share / tree[first].branch.share);
    evidence.add("head has most of the skin there", head.own.share / tree[first].branch.share);
  }
}

}  // namespace

std::vector<int> head_guesses(const JointTree& tree, const Body& body) {
  const int pinned = tree.pinned(Slot::Head).value_or(kNoNode);
  if (pinned != kNoNode) return {pinned};
  const TrunkAxis axis(tree, body);
  std::vector<int> guesses{kNoNode};
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    if (!joint.is_joint || joint.pin) continue;
    // With no trunk to show the way, only a name makes a head.
    const bool in_view =
        axis.known() ? axis.height(joint.at) > -0.5F : tree.carries(body.arms.fork, node);
    if (!in_view && joint.part != NameClass::Head) continue;
    if (!body.in_limb(tree, node) && !carries_limb(tree, body, node)) guesses.push_back(node);
  }
  return guesses;
}

void weigh_head(const JointTree& tree, const Body& body, int head, Evidence& evidence) {
  constexpr float kStill = 0.5F * kDegree;
  evidence.add_if(head == kNoNode, "head is missing");
  if (head == kNoNode) return;
  const Joint& joint = tree[head];
  tree.weigh_joint(head, Slot::Head, evidence);
  const NameFit fit = name_fit(joint, Slot::Head);
  evidence.add_if(fit == NameFit::Own, "head has its own name");
  evidence.add_if(fit == NameFit::Possible, "head has a possible name");
  evidence.add_if(fit == NameFit::Other, "head has another name");
  evidence.add_if(joint.side != Side::Centre, "head has a side");
  weigh_place(tree, body, head, evidence);
  weigh_run(tree, body, head, evidence);
  // An end marker in a named rig says so in its name.
  if (fit == NameFit::Unnamed) weigh_leaf(tree, body, joint, evidence);
  const auto continues = [&](int child) {
    return tree[child].plain() &&
           name_fit(tree[child], Slot::Head) >= std::max(fit, NameFit::Possible);
  };
  evidence.add_if(std::ranges::any_of(joint.children, continues), "head has a child named as well");
  evidence.add_if(!tree.frames().empty() && tree.turn_between(head, joint.parent) < kStill,
                  "head never turns");
}

}  // namespace understudy::mapping
