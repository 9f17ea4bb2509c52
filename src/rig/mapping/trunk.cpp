// The line from the hips to the head, and where on it the spine ends and the neck begins.
#include <algorithm>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

/// The trunk's direction and length, as far as the limbs show them.
struct TrunkAxis {
  glm::vec3 shoulders{0.0F};
  glm::vec3 up{0.0F};
  float length = 0.0F;  ///< Zero when unknown.

  [[nodiscard]] bool known() const { return length > kSamePosition; }
  /// In trunk lengths: -1 at the hip joints and 0 at the shoulders.
  [[nodiscard]] float height(const Joint& joint) const {
    return known() ? glm::dot(joint.at - shoulders, up) / length : 0.0F;
  }
};

TrunkAxis axis_of(const JointTree& tree, const Body& body) {
  if (!body.arms.found()) return {};
  glm::vec3 bottom = body.legs.centre;
  if (!body.legs.found()) {
    if (body.arms.fork == kNoNode) return {};
    const int below = tree[body.arms.fork].parent;
    bottom = tree[below == kNoNode ? body.arms.fork : below].at;
  }
  const glm::vec3 rise = body.arms.centre - bottom;
  return {body.arms.centre, unit_or(rise, glm::vec3(0.0F)), glm::length(rise)};
}

bool in_limb(const JointTree& tree, const Body& body, int node) {
  const auto holds = [&](const LimbCandidate& limb) {
    return std::ranges::any_of(limb.joints, [&](int joint) { return tree.carries(joint, node); });
  };
  return std::ranges::any_of(body.arms.limbs, holds) || std::ranges::any_of(body.legs.limbs, holds);
}

bool carries_limb(const JointTree& tree, const LimbPair& pair, int node) {
  return tree.carries(node, pair.limbs[0].top()) || tree.carries(node, pair.limbs[1].top());
}

/// The head or some joint of it: high above the shoulders and midway between them.
int find_summit(const JointTree& tree, const Body& body, const TrunkAxis& axis) {
  const glm::vec3 sideways = unit_or(body.arms.across, glm::vec3(0.0F));
  Best best;
  std::vector<float> leap(tree.size(), 0.0F);  // The longest bone into the upper body on the way.
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    if (joint.parent != kNoNode) {
      leap[node] = std::max(leap[joint.parent], axis.height(joint) > -0.5F ? joint.length : 0.0F);
    }
    if (!joint.is_joint || in_limb(tree, body, node)) continue;
    if (!joint.pin && carries_limb(tree, body.arms, node)) continue;
    float score = tree.fit(node, Slot::Head);
    if (joint.part == NameClass::Neck && !joint.pin) score += 2.0F;
    if (axis.known()) {
      const float aside = std::abs(glm::dot(joint.at - axis.shoulders, sideways)) / axis.length;
      const float height = std::clamp(axis.height(joint), -0.3F, 0.4F);
      score += 6.0F * height - 2.0F * std::min(aside, 0.7F);
      if (joint.part == NameClass::Spine && height > 0.0F) score += 1.0F;
      if (tree.carries(body.arms.fork, node)) score += 1.0F;
      if (body.legs.found()) score -= 2.0F * smoothstep(1.0F, 1.5F, leap[node] / axis.length);
    }
    best.offer(node, score);
  }
  return best.node;
}

/// Whether a leaf marks the top of the head rather than being the head.
bool is_head_tip(const JointTree& tree, const Body& body, int node) {
  const Joint& joint = tree[node];
  if (!joint.children.empty() || joint.parent == kNoNode) return false;
  const Joint& parent = tree[joint.parent];
  if (carries_limb(tree, body.arms, joint.parent)) return false;
  if (body.has_end_joints || tree.same_position(node, joint.parent)) return true;
  const bool has_neck = parent.parent != kNoNode && !carries_limb(tree, body.arms, parent.parent);
  return has_neck && joint.length > 1.4F * parent.length;
}

/// Whether the children go different ways; a twist joint lies in line with its sibling.
bool branches(const JointTree& tree, const Joint& joint) {
  if (joint.children.size() != 2) return joint.children.size() > 2;
  const Joint& a = tree[joint.children[0]];
  const Joint& b = tree[joint.children[1]];
  return std::min(a.length, b.length) > kSamePosition &&
         angle_between(a.at - joint.at, b.at - joint.at) > 25.0F * kDegree;
}

/// The head is where face and hair branch off, or else the last joint that is not a tip.
int find_head(const JointTree& tree, const Body& body, const TrunkAxis& axis) {
  int summit = find_summit(tree, body, axis);
  if (summit == kNoNode || tree[summit].pin) return summit;
  while (tree[summit].children.size() == 1) summit = tree[summit].children.front();
  Best best{.score = -kNameFits};
  float progress = 0.0F;
  bool branched = false;
  for (const int node : tree.path(kNoNode, summit)) {
    const Joint& joint = tree[node];
    if (carries_limb(tree, body.arms, node) || carries_limb(tree, body.legs, node)) continue;
    const bool fans_out = branches(tree, joint);
    progress = std::min(progress + 0.02F, 0.5F);
    float score = tree.fit(node, Slot::Head) + (branched ? -1.0F : progress);
    // A name that says nothing must not outweigh a step up the neck.
    if (joint.part == NameClass::None && joint.plain() && joint.skinned) score -= joint.quality;
    if (fans_out && !branched) score += 1.0F;
    if (is_head_tip(tree, body, node)) score -= 1.0F;
    best.offer(node, score);
    branched = branched || (fans_out && axis.height(joint) >= 0.0F);
  }
  return best.node;
}

/// With legs, the hips are near their top and carry both them and the upper body.
float hips_score(const JointTree& tree, const Body& body, int node, int top, int fork) {
  float score = tree.fit(node, Slot::Hips);
  if (tree.carries(node, top)) score += 3.0F;
  if (tree.carries(node, body.legs.fork)) score += 3.0F;
  if (tree.carries(node, fork)) {
    score -= 0.5F * static_cast<float>(std::min(tree[fork].depth - tree[node].depth, 4));
  }
  if (node == fork && !tree.has_geometry()) score += 1.0F;
  if (body.legs.found() && tree.has_geometry()) {
    // Short legs must not make every joint of a long trunk seem far away.
    const float size = std::max(body.legs.length, 0.4F);
    score -= 8.0F * std::min(glm::distance(tree[node].at, body.legs.centre) / size, 1.0F);
  }
  return score;
}

/// With no legs, the hips are the lowest joint of the trunk that is not a root on the floor.
int find_legless_hips(const JointTree& tree, const Body& body, int top) {
  const std::vector<int> line = tree.path(kNoNode, top);
  Best best{.score = -kNameFits + 0.5F};
  for (std::size_t at = 0; at < line.size(); ++at) {
    const int node = line[at];
    if (node == body.head) continue;
    float score = tree.fit(node, Slot::Hips) - std::min(0.1F * static_cast<float>(at), 1.0F);
    if (at + 1 < line.size() && tree[line[at + 1]].length > tree.distance(line[at + 1], top)) {
      score -= 2.0F;
    }
    best.offer(node, score);
  }
  return best.node;
}

int find_hips(const JointTree& tree, const Body& body, int top) {
  if (const auto pinned = tree.pinned(Slot::Hips)) return *pinned;
  if (!body.legs.found() && top != kNoNode) return find_legless_hips(tree, body, top);
  const int fork = top == kNoNode ? body.legs.fork : tree.fork(body.legs.fork, top);
  // With no body around it, only a name makes a joint the hips.
  Best best{.score = body.legs.found() ? -kNameFits : 1.0F};
  for (int node = 0; node < tree.size(); ++node) {
    if (node == body.head || in_limb(tree, body, node)) continue;
    best.offer(node, hips_score(tree, body, node, top, fork));
  }
  // MMD motions turn the pelvis with 下半身, and seldom with the waist bone that carries it.
  for (const int node : tree.path(best.node, body.legs.fork)) {
    if (tree.name(node) == "下半身") return node;
  }
  return best.node;
}

/// What stands for the hips in a rig that is only a head or a face: its top joint.
int find_face_base(const JointTree& tree, int head) {
  int face = head;
  int face_joints = 0;
  for (int node = 0; node < tree.size(); ++node) {
    if (tree[node].part != NameClass::Face && tree[node].part != NameClass::Jaw) continue;
    if (face == kNoNode) face = node;
    ++face_joints;
  }
  if (head == kNoNode && face_joints < 3) return kNoNode;
  for (const int node : tree.path(kNoNode, face)) {
    if (tree[node].is_joint) return node;
  }
  return kNoNode;
}

/// The last joint of the upper body that is known: the head, the arms' fork or a named one.
int upper_end(const JointTree& tree, const Body& body) {
  if (body.head != kNoNode) return body.head;
  if (body.arms.fork != kNoNode) return body.arms.fork;
  Best best;
  for (int node = 0; node < tree.size(); ++node) {
    if (tree.fit(node, Slot::Spine) > 0.0F) best.offer(node, static_cast<float>(tree[node].depth));
  }
  return best.node;
}

/// Adds the joints named as `slot` that hang elsewhere, if the line has none or they are pinned.
void add_strays(const JointTree& tree, const Body& body, Slot slot, std::vector<int>& line) {
  const auto named = [&](int node) { return tree.fit(node, slot) > kNameFits - 1.2F; };
  const bool has_own = std::ranges::any_of(line, named);
  const std::size_t own = line.size();
  for (int node = 0; node < tree.size(); ++node) {
    const bool wanted = tree[node].pin ? tree[node].pin == slot && !std::ranges::count(line, node)
                                       : !has_own && named(node);
    if (!wanted || node == body.head || tree.carries(node, body.hips)) continue;
    if (!in_limb(tree, body, node)) line.push_back(node);
  }
  if (line.size() == own || body.hips == kNoNode) return;
  std::ranges::stable_sort(line, {}, [&](int node) {
    return std::pair(tree[node].part == NameClass::Neck, tree.distance(body.hips, node));
  });
}

std::vector<int> main_line(const JointTree& tree, const Body& body, const TrunkAxis& axis,
                           int top) {
  std::vector<int> line = tree.path(kNoNode, top);
  std::erase_if(line, [&](int node) {
    const Joint& joint = tree[node];
    if (node == body.head || tree.carries(node, body.hips) || in_limb(tree, body, node))
      return true;
    if (joint.pin) return side_of(*joint.pin) != Side::Centre;
    const bool under_hips = !tree.carries(body.hips, node) && axis.height(joint) < -1.2F;
    return !joint.is_joint || joint.has(kControl) || joint.part == NameClass::Head || under_hips;
  });
  for (const Slot slot : {Slot::Spine, Slot::Chest, Slot::UpperChest, Slot::Neck}) {
    add_strays(tree, body, slot, line);
  }
  return line;
}

/// How many joints of the line belong to the spine.
std::size_t spine_length(const JointTree& tree, const Body& body, const TrunkAxis& axis,
                         const std::vector<int>& line) {
  const auto position_of = [&](auto predicate) {
    return static_cast<std::size_t>(std::ranges::find_if(line, predicate) - line.begin());
  };
  const std::size_t pinned_neck =
      position_of([&](int node) { return tree[node].pin == Slot::Neck; });
  const std::size_t named_neck =
      position_of([&](int node) { return tree[node].part == NameClass::Neck; });
  const std::size_t fork = position_of([&](int node) { return node == body.arms.fork; });
  std::size_t length = named_neck;
  if (fork < named_neck) {
    // Some rigs hang the clavicles from the neck.
    const bool is_neck = fork > 0 && fork + 1 == line.size() && body.head != kNoNode &&
                         tree[line[fork]].part == NameClass::None &&
                         axis.height(tree[line[fork]]) > 0.1F;
    length = is_neck ? fork : fork + 1;
  } else if (body.arms.found() && body.arms.fork == body.hips &&
             tree.carries(body.hips, body.head)) {
    length = std::min(named_neck,
                      position_of([&](int node) { return tree[node].part != NameClass::Spine; }));
  } else if (named_neck == line.size() && axis.known()) {
    length = position_of([&](int node) { return axis.height(tree[node]) > 0.0F; });
  }
  for (std::size_t at = length; at < pinned_neck; ++at) {
    if (tree[line[at]].pin) length = at + 1;
  }
  return length;
}

}  // namespace

void find_trunk(const JointTree& tree, Body& body) {
  const TrunkAxis axis = axis_of(tree, body);
  const int pinned_head = tree.pinned(Slot::Head).value_or(kNoNode);
  body.head = pinned_head != kNoNode ? pinned_head : find_head(tree, body, axis);
  const int top = upper_end(tree, body);
  body.hips = find_hips(tree, body, top);
  if (body.hips == kNoNode) body.hips = find_face_base(tree, body.head);
  if (body.hips == body.head) body.head = kNoNode;
  const std::vector<int> line = main_line(tree, body, axis, top);
  const auto neck = line.begin() + std::ptrdiff_t(spine_length(tree, body, axis, line));
  body.spine.assign(line.begin(), neck);
  body.neck.assign(neck, line.end());
}

}  // namespace understudy::mapping
