// The chains of the trunk and of a biped's limbs.
#include <algorithm>
#include <glm/geometric.hpp>

#include "rig/mapping/body.h"

namespace understudy::mapping {

namespace {

constexpr std::array kFingerNames{"Thumb", "Index", "Middle", "Ring", "Little"};

/// The child that shows where the bone of `last` points: an end joint, or an only leaf.
int tip_of(const JointTree& tree, int last) {
  if (tree[last].is_prop) return kNoNode;  // A sword does not point the way its hand does.
  Best best;
  for (const int child : tree[last].children) {
    const Joint& joint = tree[child];
    const bool continues = joint.part == NameClass::None || joint.part == tree[last].part;
    const bool only_leaf = tree[last].size == 2 && joint.plain() && continues && !joint.pin;
    if ((!joint.is_end() && !only_leaf) || tree.same_position(child, last)) continue;
    best.offer(child, (continues ? 2.0F : 1.0F) + std::min(joint.length, 0.5F));
  }
  return best.node;
}

/// Adds the chain unless it has no joints. Returns its last joint, or else its base.
int add_chain(const JointTree& tree, Chain chain, Mapping& mapping) {
  drop_taken(mapping, chain.joints);
  if (chain.joints.empty()) return chain.base;
  const int last = chain.joints.back();
  const bool ends_freely = chain.role != ChainRole::Spine && chain.role != ChainRole::Clavicle;
  const int tip = ends_freely ? tip_of(tree, last) : kNoNode;
  if (std::ranges::count(mapping.slots, tip, &SlotMatch::node) == 0) chain.tip = tip;
  mapping.chains.push_back(std::move(chain));
  return last;
}

void add_limb_chains(const JointTree& tree, const Body& body, Side side, Mapping& mapping) {
  const auto add = [&](std::string_view name, ChainRole role, Slot left, int count, int base) {
    Chain chain{.name = sided_name(side, name), .role = role, .side = side, .base = base};
    for (int step = 0; step < count; ++step) {
      chain.joints.push_back(mapping.node(on_side(side, next_slot(left, step))));
    }
    return add_chain(tree, std::move(chain), mapping);
  };
  const int shoulder = add("Clavicle", ChainRole::Clavicle, Slot::LeftShoulder, 1, body.chest());
  const int hand = add("Arm", ChainRole::Arm, Slot::LeftUpperArm, 3, shoulder);
  add("Leg", ChainRole::Leg, Slot::LeftUpperLeg, 4, body.hips);
  for (int finger = 0; finger < kFingerCount; ++finger) {
    add(kFingerNames[finger], ChainRole::Finger, finger_slot(Side::Left, finger, 0),
        kFingerJointCount, hand);
  }
}

/// An IK target often points back from the heel, and then does not show where the toes are.
void drop_backward_tips(const JointTree& tree, const Body& body, Mapping& mapping) {
  for (Chain& chain : mapping.chains) {
    if (chain.role != ChainRole::Leg || chain.tip == kNoNode) continue;
    const int thigh = chain.joints.front();
    const int foot = chain.joints.back();
    if (tree.carries(thigh, foot)) continue;
    const glm::vec3 forward = glm::cross(body.legs.across, tree[thigh].at - tree[foot].at);
    if (glm::dot(tree[chain.tip].at - tree[foot].at, forward) < 0.0F) chain.tip = kNoNode;
  }
}

void add_trunk_chains(const JointTree& tree, const Body& body, Mapping& mapping) {
  add_chain(tree, {"spine", ChainRole::Spine, Side::Centre, body.spine, body.hips}, mapping);
  std::vector<int> neck = body.neck;
  neck.push_back(mapping.node(Slot::Head));
  add_chain(tree, {"neck", ChainRole::Neck, Side::Centre, neck, body.chest()}, mapping);
}

}  // namespace

void add_body_chains(const JointTree& tree, const Body& body, Mapping& mapping) {
  add_trunk_chains(tree, body, mapping);
  if (body.plan == BodyPlan::Quadruped) return add_animal_legs(tree, body, mapping);
  for (const Side side : kSides) add_limb_chains(tree, body, side, mapping);
  drop_backward_tips(tree, body, mapping);
}

}  // namespace understudy::mapping
