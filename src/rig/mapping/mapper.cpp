// Runs the steps, and turns the body that they find into slots and chains.
#include "rig/mapping/mapper.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "rig/mapping/body.h"

namespace understudy {
namespace mapping {
namespace {

constexpr std::array kSpineSlots{Slot::Spine, Slot::Chest, Slot::UpperChest};
constexpr std::array kFingerNames{"Thumb", "Index", "Middle", "Ring", "Little"};

/// Fills slots, one joint to a slot, around those that are pinned.
class SlotFiller {
 public:
  SlotFiller(const JointTree& tree, const MapperInput& input, Mapping& mapping)
      : tree_(&tree), mapping_(&mapping) {
    for (const auto& [slot, pin] : input.pinned) {
      mapping.slots[index_of(slot)] = {*tree.pinned(slot), 1.0F, pin.reason};
    }
  }

  /// `support` is the evidence of the joint's position; that of its name is added here.
  void fill(Slot slot, int node, float support, std::string_view where) {
    if (node == kNoNode || tree_->pinned(slot)) return;
    if (std::ranges::count(mapping_->slots, node, &SlotMatch::node) > 0) return;
    const Joint& joint = (*tree_)[node];
    const float name = is_finger(slot) ? (joint.part == NameClass::Finger ? kNameFits : 0.0F)
                                       : tree_->name_fit(node, slot);
    const float evidence = support + name + joint.quality / 2.0F;
    std::string reason(where);
    if (name > 1.0F) reason += "; its name agrees";
    if (name < -1.0F) reason += "; its name suggests otherwise";
    mapping_->slots[index_of(slot)] = {node, 1.0F / (1.0F + std::exp(-0.7F * evidence)), reason};
  }

 private:
  const JointTree* tree_;
  Mapping* mapping_;
};

float support_of(const LimbPair& pair) {
  return std::clamp(pair.score / 5.0F, 0.0F, pair.both() ? 2.5F : 1.0F);
}

/// First, middle and last of the spine, moved along where a pin would break their order.
std::array<int, 3> spine_slots(const JointTree& tree, std::vector<int> spine) {
  std::erase_if(spine, [&](int node) { return !tree[node].plain(); });
  const int count = static_cast<int>(spine.size());
  const std::array wanted{0, std::max((count - 1) / 2, 1), std::max(count - 1, 2)};
  const auto pinned_position = [&](int slot) {
    const int node = tree.pinned(kSpineSlots[slot]).value_or(kNoNode);
    return static_cast<int>(std::ranges::find(spine, node) - spine.begin());
  };
  std::array nodes{kNoNode, kNoNode, kNoNode};
  int lowest = 0;
  for (int slot = 0; slot < 3; ++slot) {
    int limit = count;
    for (int later = slot + 1; later < 3; ++later) limit = std::min(limit, pinned_position(later));
    const int where = tree.pinned(kSpineSlots[slot])
                          ? pinned_position(slot)
                          : std::max(std::min(wanted[slot], limit - 1), lowest);
    if (where >= limit) continue;
    nodes[slot] = spine[where];
    lowest = where + 1;
  }
  return nodes;
}

void fill_trunk(const JointTree& tree, const Body& body, SlotFiller& filler) {
  const float support = (support_of(body.arms) + support_of(body.legs)) / 2.0F;
  filler.fill(Slot::Hips, body.hips, support,
              body.legs.found() ? "where the legs and the torso meet" : "the base of the body");
  const std::array spine = spine_slots(tree, body.spine);
  filler.fill(Slot::Spine, spine[0], support, "the first joint above the hips");
  filler.fill(Slot::Chest, spine[1], support - 0.5F, "further up the spine");
  filler.fill(Slot::UpperChest, spine[2], support, "the top of the spine");
  const auto neck = std::ranges::find_if(body.neck, [&](int node) { return tree[node].plain(); });
  if (neck != body.neck.end()) {
    filler.fill(Slot::Neck, *neck, support, "the first joint between the spine and the head");
  }
  filler.fill(Slot::Head, body.head, support - 0.5F, "where the line of the spine ends");
}

void fill_limbs(const JointTree& tree, const Body& body, Side side, SlotFiller& filler) {
  const auto fill = [&](Slot left, int node, float support, std::string_view where) {
    filler.fill(on_side(side, left), node, support, where);
  };
  const LimbCandidate& arm = body.arms.limbs[index_of(side)];
  const float arms = support_of(body.arms);
  fill(Slot::LeftUpperArm, arm.joints[0], arms, "the start of a limb at the top of the torso");
  fill(Slot::LeftLowerArm, arm.joints[1], arms, "the joint in the middle of the arm");
  fill(Slot::LeftHand, arm.joints[2], arms, "where the long bones of the arm end");
  fill(Slot::LeftShoulder, find_clavicle(tree, body, side), arms - 0.5F,
       "between the spine and the arm");

  const LimbCandidate& leg = body.legs.limbs[index_of(side)];
  const float legs = support_of(body.legs);
  fill(Slot::LeftUpperLeg, leg.joints[0], legs, "the start of a limb at the bottom of the torso");
  fill(Slot::LeftLowerLeg, leg.joints[1], legs, "the joint in the middle of the leg");
  fill(Slot::LeftFoot, leg.joints[2], legs, "where the long bones of the leg end");
  fill(Slot::LeftToes, find_toes(tree, leg), legs - 1.0F, "the joint ahead of the ankle");

  const auto fingers = find_fingers(tree, body, side);
  for (int finger = 0; finger < kFingerCount; ++finger) {
    for (int joint = 0; joint < kFingerJointCount; ++joint) {
      filler.fill(finger_slot(side, finger, joint), fingers[finger][joint], arms - 1.5F,
                  "by its place among the joints that branch from the hand");
    }
  }
}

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

int find_root(const JointTree& tree, const Mapping& mapping) {
  const std::vector<bool> mapped = mapped_nodes(tree, mapping);
  for (const int node : tree.path(kNoNode, mapping.node(Slot::Hips))) {
    if (tree[node].is_joint && !mapped[node]) return node;
  }
  return kNoNode;
}

Mapping map_tree(const JointTree& tree, const MapperInput& input) {
  Body body = find_limbs(tree);
  find_trunk(tree, body);
  order_sides(tree, body);

  Mapping mapping;
  SlotFiller filler(tree, input, mapping);
  fill_trunk(tree, body, filler);
  add_trunk_chains(tree, body, mapping);
  if (is_quadruped(tree, body)) {
    mapping.plan = BodyPlan::Quadruped;
    add_animal_legs(tree, body, mapping);
  } else {
    for (const Side side : kSides) fill_limbs(tree, body, side, filler);
    for (const Side side : kSides) add_limb_chains(tree, body, side, mapping);
    drop_backward_tips(tree, body, mapping);
  }
  mapping.root = find_root(tree, mapping);
  add_twists(tree, mapping);
  add_followers(tree, mapping);
  add_extra_chains(tree, body, mapping);
  return mapping;
}

}  // namespace
}  // namespace mapping

Mapping map_skeleton(const MapperInput& input) {
  return mapping::map_tree(mapping::JointTree(input), input);
}

}  // namespace understudy
