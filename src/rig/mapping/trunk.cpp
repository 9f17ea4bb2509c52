// The hips, the line from them to the head, and where on it the spine ends and the neck begins.
#include <algorithm>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

/// The last joint of the upper body that is known: the head, the arms' fork or a named one.
int upper_end(const JointTree& tree, const Body& body) {
  if (body.head != kNoNode) return body.head;
  if (body.arms.fork != kNoNode) return body.arms.fork;
  Best best;
  for (int node = 0; node < tree.size(); ++node) {
    if (tree[node].plain() && name_fit(tree[node], Slot::Spine) == NameFit::Own) {
      best.offer(node, static_cast<float>(tree[node].depth));
    }
  }
  return best.node;
}

/// What stands for the hips in a rig that is only a face: its top joint.
int find_face_base(const JointTree& tree) {
  constexpr int kFewestFaceJoints = 3;
  std::vector<int> face;
  for (int node = 0; node < tree.size(); ++node) {
    if (tree[node].part == NameClass::Face || tree[node].part == NameClass::Jaw)
      face.push_back(node);
  }
  if (std::ssize(face) < kFewestFaceJoints) return kNoNode;
  for (const int node : tree.path(kNoNode, face.front())) {
    if (tree[node].is_joint) return node;
  }
  return kNoNode;
}

/// With no legs, the hips are the lowest joint of the trunk that is not a root on the floor.
void weigh_bust(const JointTree& tree, int node, int top, Evidence& evidence) {
  constexpr int kMostCounted = 4;
  if (!tree.carries(node, top)) return;
  evidence.add("hips of a bust are far up", std::min(tree[node].depth, kMostCounted));
  if (node == top) return;
  const int next = tree.path(node, top).front();
  evidence.add_if(tree[next].length > tree.distance(next, top) && next != top,
                  "hips of a bust are on the floor");
}

/// Whether the joint's own skin is that of the chest.
bool wears_chest(const TrunkAxis& axis, const Joint& joint) {
  constexpr float kWaist = -0.6F;
  return axis.known() && joint.own.shows() && axis.height(joint.own.centre()) > kWaist;
}

/// Adds the joints named as `slot` that hang elsewhere, if the line has none or they are pinned.
void add_strays(const JointTree& tree, const Body& body, Slot slot, std::vector<int>& line) {
  const auto named = [&](int node) {
    const Joint& joint = tree[node];
    return joint.plain() && !joint.control_prefix && !joint.has(kTwist) &&
           name_fit(joint, slot) == NameFit::Own;
  };
  const bool has_own = std::ranges::any_of(line, [&](int node) {
    return named(node) || (tree[node].has(kTwist) && name_fit(tree[node], slot) == NameFit::Own);
  });
  const std::size_t own = line.size();
  for (int node = 0; node < tree.size(); ++node) {
    const bool wanted = tree[node].pin ? tree[node].pin == slot
                                       : !has_own && named(node) && !tree.carries(node, body.hips);
    if (!wanted || node == body.head || node == body.hips || std::ranges::count(line, node) > 0)
      continue;
    if (!body.in_limb(tree, node)) line.push_back(node);
  }
  if (line.size() == own || body.hips == kNoNode) return;
  std::ranges::stable_sort(line, {}, [&](int node) {
    return std::pair(tree[node].part == NameClass::Neck, tree.distance(body.hips, node));
  });
}

}  // namespace

int worn_by(const JointTree& tree, int node, int top) {
  if (!tree.has_skin() || tree[node].own.joints > 0 || tree[node].pin) return node;
  for (const int child : tree[node].children) {
    const bool is_twin = tree[child].height <= 2 && tree[child].own.joints > 0 &&
                         tree[child].side == Side::Centre && tree.same_position(node, child);
    if (is_twin && !tree[child].pin && !tree.carries(child, top)) return child;
  }
  return node;
}

std::vector<int> hips_guesses(const JointTree& tree, const Body& body) {
  if (const auto pinned = tree.pinned(Slot::Hips)) return {*pinned};
  const int top = upper_end(tree, body);
  std::vector<int> guesses;
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    if (!joint.is_joint || joint.pin || node == body.head || body.in_limb(tree, node)) continue;
    // With no body around it, only a name makes a joint the hips.
    const bool named = joint.plain() && name_fit(joint, Slot::Hips) == NameFit::Own;
    if (body.legs.found() || tree.carries(node, top) || named) guesses.push_back(node);
  }
  if (guesses.empty()) guesses.push_back(body.head != kNoNode ? body.head : find_face_base(tree));
  return guesses;
}

void weigh_hips(const JointTree& tree, const Body& body, int hips, Evidence& evidence) {
  constexpr int kMostSteps = 4;
  constexpr float kShortestYardstick = 0.4F;  // Short legs must not make every joint seem far away.
  constexpr float kLoose = 0.65F;             // Leg lengths.
  constexpr float kPlainTurn = 10.0F * kDegree;
  if (hips == kNoNode) return;
  const Joint& joint = tree[hips];
  tree.weigh_joint(hips, Slot::Hips, evidence);
  const NameFit fit = name_fit(joint, Slot::Hips);
  evidence.add_if(fit == NameFit::Own, "hips have their own name");
  evidence.add_if(fit == NameFit::Likely, "hips have a likely name");
  evidence.add_if(fit == NameFit::Possible && joint.part == NameClass::Root,
                  "hips are named the root");
  evidence.add_if(fit == NameFit::Possible && joint.part != NameClass::Root,
                  "hips are named the spine");
  evidence.add_if(fit == NameFit::Other, "hips have another name");
  evidence.add_if(joint.side != Side::Centre, "hips have a side");
  // MMD's motions turn the pelvis with it, and seldom with the joints above.
  evidence.add_if(fit == NameFit::Own && joint.has(kLower), "hips are named the lower body");
  const int top = body.head == kNoNode ? body.arms.fork : body.head;
  if (!body.legs.found()) return weigh_bust(tree, hips, upper_end(tree, body), evidence);

  const float yardstick = std::max(body.legs.length, kShortestYardstick);
  // Legs that hang from a root on the floor, or from no joint, say nothing of the hierarchy.
  const int base = body.legs.fork;
  const bool loose = base == kNoNode || !tree[base].is_joint ||
                     glm::distance(tree[base].at, body.legs.centre) > kLoose * body.legs.length;
  const int fork = loose ? kNoNode : (top == kNoNode ? base : tree.fork(base, top));
  const bool carries_legs = !loose && tree.carries(hips, base);
  evidence.add_if(carries_legs, "hips carry the legs");
  evidence.add_if(tree.carries(hips, top), "hips carry the torso");
  evidence.add_if(hips == fork, "hips are the lowest fork");
  if (tree.carries(hips, fork)) {
    evidence.add("hips are above the fork", std::min(tree[fork].depth - joint.depth, kMostSteps));
  }
  // A control rig has many joints between its handle for the whole torso and the pelvis.
  evidence.add_if(carries_legs && tree[base].depth - joint.depth > kMostSteps - 1,
                  "hips are many joints above the legs");
  evidence.add_if(
      hips == base && fork != kNoNode && joint.depth - tree[fork].depth > kMostSteps - 1,
      "hips are many joints below the fork");
  if (!tree.has_geometry()) return;
  const float away = std::min(glm::distance(joint.at, body.legs.centre) / yardstick, 1.0F);
  evidence.add("hips are far from the legs", away);
  evidence.add("hips are nearest the legs", 1.0F - std::sqrt(away));
  const auto is_as_good = [&](int node) {
    const NameFit other = name_fit(tree[node], Slot::Hips);
    return tree.same_position(hips, node) &&
           (other >= std::min(fit, NameFit::Likely) ||
            (other == NameFit::Unnamed && fit == NameFit::Possible));
  };
  const int lowest = loose ? top : fork;
  evidence.add_if(
      tree.carries(hips, lowest) && std::ranges::any_of(tree.path(hips, lowest), is_as_good),
      "hips are stacked on the hips");
  if (carries_legs) {
    evidence.add("hips turn against the legs",
                 std::min(tree.turn_between(hips, body.legs.fork) / kPlainTurn, 1.0F));
  }
  if (!tree.has_skin()) return;
  evidence.add_if(joint.own.joints > 0, "hips carry skin");
  evidence.add_if(joint.branch.joints == 0, "hips are bare beside a skin");
  // It is then the spine, if another joint can be the hips.
  evidence.add_if(wears_chest(TrunkAxis(tree, body), joint) && hips != body.legs.fork,
                  "hips carry the chest's skin");
}

std::vector<int> trunk_line(const JointTree& tree, const Body& body) {
  // In trunk lengths from the shoulders.
  constexpr float kUnderHips = -1.2F;
  constexpr float kPelvisTop = -0.96F;
  const TrunkAxis axis(tree, body);
  const int top = upper_end(tree, body);
  std::vector<int> line = tree.path(kNoNode, top);
  for (int& node : line) node = node == top ? node : worn_by(tree, node, top);
  std::erase_if(line, [&](int node) {
    const Joint& joint = tree[node];
    if (node == body.head || node == body.hips || body.in_limb(tree, node)) return true;
    if (joint.pin) return side_of(*joint.pin) != Side::Centre;
    // Some rigs hang the pelvis from the torso.
    if (tree.carries(node, body.hips))
      return tree.carries(body.hips, top) || !wears_chest(axis, joint);
    // Biped hangs its thighs from the first joint of the spine, which lies well above them.
    const bool of_pelvis = tree.carries(node, body.legs.fork) && joint.part != NameClass::Spine &&
                           (node != body.legs.fork || axis.height(joint.at) < kPelvisTop);
    if (of_pelvis || (tree.interchangeable(node, body.hips) && tree.carries(node, body.legs.fork)))
      return true;
    const bool under_hips = !tree.carries(body.hips, node) && axis.height(joint.at) < kUnderHips;
    return !joint.is_joint || joint.has(kControl) || joint.part == NameClass::Head || under_hips;
  });
  for (const Slot slot : {Slot::Spine, Slot::Chest, Slot::UpperChest, Slot::Neck}) {
    add_strays(tree, body, slot, line);
  }
  return line;
}

void weigh_neck(const JointTree& tree, const Body& body, std::span<const int> line, int neck,
                Evidence& evidence) {
  const TrunkAxis axis(tree, body);
  const auto height = [&](int at) {
    return body.legs.found() ? axis.height(tree[line[at]].at) : 0.0F;
  };
  const int count = static_cast<int>(line.size());
  // Arms that hang from a root say nothing of where the spine ends.
  const bool hang_low = body.arms.fork != kNoNode && axis.known() && body.arms.fork != body.hips &&
                        axis.height(tree[body.arms.fork].at) < -1.0F;
  const auto fork =
      hang_low ? count : static_cast<int>(std::ranges::find(line, body.arms.fork) - line.begin());
  for (int at = 0; at < count; ++at) {
    const auto pin = tree[line[at]].pin;
    if (pin && (pin == Slot::Neck ? at != neck : at >= neck)) evidence.rule_out();
    evidence.add_if(at < neck && tree[line[at]].part == NameClass::Neck,
                    "neck follows a named neck");
  }
  if (neck > 0) {
    evidence.add("neck follows a joint above the shoulders",
                 smoothstep(0.0F, 0.15F, height(neck - 1)));
  }
  if (neck == count) {
    evidence.add("neck is missing");
    evidence.add_if(fork + 1 < count, "neck is missing, with joints to spare");
    return;
  }
  const NameFit fit = name_fit(tree[line[neck]], Slot::Neck);
  evidence.add_if(fit == NameFit::Own, "neck has its own name");
  evidence.add_if(fit == NameFit::Possible, "neck has a possible name");
  evidence.add_if(fit == NameFit::Other, "neck has another name");
  evidence.add_if(
      neck == fork + 1 || (neck == 0 && height(0) > -0.5F && body.arms.fork == body.hips &&
                           tree.carries(body.hips, body.head)),
      "neck follows the arms' fork");
  evidence.add_if(neck == fork, "neck is the arms' fork");
  // 3ds Max's Biped hangs each limb one joint too high.
  evidence.add_if(neck == fork && line.front() == body.legs.fork,
                  "neck is the arms' fork, and the spine the legs'");
  evidence.add_if(neck < fork && fork < count, "neck is before the arms' fork");
  evidence.add_if(height(neck) > 0.0F && (neck == 0 || height(neck - 1) <= 0.0F),
                  "neck is first above the shoulders");
  evidence.add("neck is far below the shoulders", smoothstep(0.4F, 0.8F, -height(neck)));
  evidence.add("neck is below the shoulders", smoothstep(-0.05F, 0.4F, -height(neck)));
}

}  // namespace understudy::mapping
