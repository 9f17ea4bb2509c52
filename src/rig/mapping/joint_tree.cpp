#include "rig/mapping/joint_tree.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <set>
#include <utility>

#include "base/slots.h"

namespace understudy::mapping {
namespace {

/// How well a part's name suits a slot, up to 1. The first row of a slot is its own name.
struct Affinity {
  Slot slot;
  NameClass part;
  float share;
};

constexpr auto kAffinities = std::to_array<Affinity>({
    {Slot::Hips, NameClass::Hips, 0.7F},
    {Slot::Hips, NameClass::Root, 0.15F},
    {Slot::Hips, NameClass::Spine, -0.3F},
    {Slot::Spine, NameClass::Spine, 1.0F},
    {Slot::Chest, NameClass::Spine, 1.0F},
    {Slot::UpperChest, NameClass::Spine, 1.0F},
    {Slot::Neck, NameClass::Neck, 1.0F},
    {Slot::Neck, NameClass::Spine, 0.0F},
    {Slot::Head, NameClass::Head, 1.5F},
    {Slot::Head, NameClass::Spine, 0.0F},
    {Slot::Head, NameClass::Neck, -0.3F},
    {Slot::LeftShoulder, NameClass::Clavicle, 1.0F},
    {Slot::LeftShoulder, NameClass::Shoulder, 0.9F},
    {Slot::LeftShoulder, NameClass::Arm, 0.0F},
    {Slot::LeftUpperArm, NameClass::UpperArm, 1.0F},
    {Slot::LeftUpperArm, NameClass::Arm, 0.9F},
    {Slot::LeftUpperArm, NameClass::Shoulder, 0.5F},
    {Slot::LeftLowerArm, NameClass::Forearm, 1.0F},
    {Slot::LeftLowerArm, NameClass::Arm, 0.4F},
    {Slot::LeftHand, NameClass::Hand, 1.0F},
    {Slot::LeftHand, NameClass::Palm, 0.4F},
    {Slot::LeftHand, NameClass::Arm, 0.0F},
    {Slot::LeftUpperLeg, NameClass::Thigh, 1.0F},
    {Slot::LeftUpperLeg, NameClass::Leg, 0.8F},
    {Slot::LeftUpperLeg, NameClass::Hips, 0.5F},
    {Slot::LeftLowerLeg, NameClass::Shin, 1.0F},
    {Slot::LeftLowerLeg, NameClass::Leg, 0.7F},
    {Slot::LeftLowerLeg, NameClass::Foot, -0.4F},
    {Slot::LeftFoot, NameClass::Ankle, 1.0F},
    {Slot::LeftFoot, NameClass::Foot, 0.9F},
    {Slot::LeftFoot, NameClass::Leg, 0.0F},
    {Slot::LeftToes, NameClass::Toes, 1.0F},
    {Slot::LeftToes, NameClass::Foot, 0.2F},
    {Slot::LeftToes, NameClass::Leg, 0.0F},
});
constexpr float kOtherPart = -1.0F;
constexpr int kPartCount = static_cast<int>(NameClass::Accessory) + 1;

constexpr auto kShares = [] {
  std::array<std::array<float, kPartCount>, kBodySlotCount> shares{};
  for (auto& row : shares) std::fill(row.begin() + 1, row.end(), kOtherPart);
  for (const Affinity& affinity : kAffinities) {
    for (const Side side : kSides) {
      if (side == Side::Right && side_of(affinity.slot) == Side::Centre) continue;
      shares[index_of(on_side(side, affinity.slot))][std::size_t(affinity.part)] = affinity.share;
    }
  }
  return shares;
}();

Slot on_left(Slot slot) {
  if (side_of(slot) != Side::Right) return slot;
  const Slot first = is_finger(slot) ? Slot::LeftThumbMetacarpal : Slot::LeftShoulder;
  return next_slot(slot, index_of(first) - index_of(on_side(Side::Right, first)));
}

Label label_for(Slot slot) {
  Label label;
  label.side = side_of(slot);
  if (is_finger(slot)) {
    label.part = NameClass::Finger;
    label.digit = (index_of(on_left(slot)) - kBodySlotCount) / kFingerJointCount;
  } else {
    label.part = std::ranges::find(kAffinities, on_left(slot), &Affinity::slot)->part;
  }
  return label;
}

float quality_of(const Joint& joint) {
  float cost = 0.05F * static_cast<float>(std::min(joint.unknown_words, 4));
  if (joint.has(kControl)) cost += 8.0F;
  if (joint.has(kHelper | kProp | kEnd)) cost += 5.0F;
  if (joint.has(kTwist)) cost += 4.0F;
  if (joint.control_prefix) cost += 2.5F;
  if (!joint.skinned) cost += 1.0F;
  return -cost;
}

/// About the height of the body: the skeleton's diameter, unless a stray joint has stretched it.
double body_size(const std::vector<Joint>& joints, std::span<const glm::vec3> positions) {
  const auto apart = [&](std::size_t a, std::size_t b) {
    return glm::distance(glm::dvec3(positions[a]), glm::dvec3(positions[b]));
  };
  std::vector<double> bones;
  double diameter = 0.0;
  std::size_t far_end = 0;
  for (std::size_t node = 0; node < joints.size(); ++node) {
    if (apart(0, node) > apart(0, far_end)) far_end = node;
    if (joints[node].parent != kNoNode) bones.push_back(apart(node, joints[node].parent));
  }
  for (std::size_t node = 0; node < joints.size(); ++node) {
    diameter = std::max(diameter, apart(far_end, node));
  }
  constexpr std::size_t kLongBones = 6;
  if (bones.size() < kLongBones) return diameter;
  std::ranges::nth_element(bones, bones.begin() + kLongBones - 1, std::greater{});
  return std::min(diameter, 8.0 * bones[kLongBones - 1]);
}

}  // namespace

JointTree::JointTree(const MapperInput& input)
    : skeleton_(&input.skeleton), joints_(input.skeleton.nodes.size()) {
  const std::vector<Label> labels = read_names(input.skeleton);
  for (int node = 0; node < size(); ++node) {
    static_cast<Label&>(joints_[node]) = labels[node];
    joints_[node].is_joint = input.skeleton.nodes[node].is_joint;
    joints_[node].is_prop = labels[node].has(kProp);
    joints_[node].skinned = input.skinned.empty();
  }
  for (const int node : input.skinned) {
    if (node >= 0 && node < size()) joints_[node].skinned = true;
  }
  link(input.skeleton);
  set_positions(input.positions);
  mark_stand_ins();
  mark_handles();
  apply_pins(input.pinned);
  for (Joint& joint : joints_) joint.quality = quality_of(joint);
}

void JointTree::link(const Skeleton& skeleton) {
  for (int node = 0; node < size(); ++node) {
    const int parent = skeleton.nodes[node].parent;
    if (parent < 0 || parent >= node) continue;
    joints_[node].parent = parent;
    joints_[node].depth = joints_[parent].depth + 1;
    joints_[parent].children.push_back(node);
  }
  for (int node = size() - 1; node >= 0; --node) {
    const Joint& joint = joints_[node];
    if (joint.parent == kNoNode) continue;
    Joint& parent = joints_[joint.parent];
    parent.size += joint.size;
    parent.height = std::max(parent.height, joint.height + 1);
    if (!joint.is_end()) parent.marks &= ~kEnd;  // "SpineTop" carries more, so it is no end.
  }
  walk_.resize(joints_.size());
  int next_root = 0;
  for (int node = 0; node < size(); ++node) {
    Joint& joint = joints_[node];
    if (joint.parent == kNoNode) joint.order = std::exchange(next_root, next_root + joint.size);
    walk_[joint.order] = node;
    int next = joint.order + 1;
    for (const int child : joint.children) {
      joints_[child].order = std::exchange(next, next + joints_[child].size);
    }
  }
}

void JointTree::set_positions(std::span<const glm::vec3> positions) {
  const auto finite = [](const glm::vec3& p) { return std::isfinite(p.x + p.y + p.z); };
  if (positions.size() != joints_.size() || !std::ranges::all_of(positions, finite)) return;
  const double scale = body_size(joints_, positions);
  has_geometry_ = scale > 0.0;
  if (!has_geometry_) return;
  constexpr double kFarthest = 1e6;  // Keeps squared distances finite.
  for (int node = 0; node < size(); ++node) {
    const glm::dvec3 offset = glm::dvec3(positions[node]) - glm::dvec3(positions.back());
    joints_[node].at = glm::clamp(offset / scale, -kFarthest, kFarthest);
  }
  for (int node = size() - 1; node >= 0; --node) {
    Joint& joint = joints_[node];
    if (joint.parent == kNoNode) continue;
    joint.length = distance(node, joint.parent);
    float& reach = joints_[joint.parent].reach;
    reach = std::max(reach, joint.length + joint.reach);
  }
}

/// In a control rig, a joint whose namesake is marked as deforming only stands in for that one.
void JointTree::mark_stand_ins() {
  const auto controls = std::ranges::count_if(
      joints_, [](const Joint& joint) { return joint.has(kControl) || joint.control_prefix; });
  if (controls * 10 < size()) return;
  std::set<std::pair<NameClass, Side>> deforming;
  for (const Joint& joint : joints_) {
    if (!joint.has(kDeform) || !joint.plain() || joint.control_prefix) continue;
    deforming.emplace(joint.part, joint.side);
    if (joint.part != NameClass::Spine) continue;
    for (const NameClass part : {NameClass::Hips, NameClass::Neck, NameClass::Head})
      deforming.emplace(part, joint.side);
  }
  std::map<std::pair<NameClass, Side>, int> stand_ins;
  for (int node = 0; node < size(); ++node) {
    Joint& joint = joints_[node];
    if (joint.part == NameClass::None || joint.has(kDeform | kTwist | kControl)) continue;
    if (!deforming.contains({joint.part, joint.side})) continue;
    joint.marks |= kControl;
    if (!joint.control_prefix) stand_ins[{joint.part, joint.side}] = node;
  }
  promote_first_halves(stand_ins);
}

/// A joint with a control's prefix is only a handle if it carries a plain namesake at the same
/// position.
void JointTree::mark_handles() {
  constexpr int kMostBetween = 4;
  for (int node = 0; node < size(); ++node) {
    const Joint& joint = joints_[node];
    if (joint.control_prefix || joint.part == NameClass::None || !joint.plain()) continue;
    int above = joint.parent;
    for (int step = 0; step < kMostBetween && above != kNoNode; ++step) {
      Joint& handle = joints_[above];
      if (handle.control_prefix && handle.part == joint.part && same_position(node, above)) {
        handle.marks |= kControl;
      }
      above = handle.parent;
    }
  }
}

/// Where a bone deforms in two halves, the twist joint at its start is the bone's real joint.
void JointTree::promote_first_halves(const std::map<std::pair<NameClass, Side>, int>& stand_ins) {
  for (int node = 0; node < size(); ++node) {
    Joint& joint = joints_[node];
    const auto stand_in = stand_ins.find({joint.part, joint.side});
    if (!joint.has(kTwist) || !joint.plain() || stand_in == stand_ins.end()) continue;
    if (!same_position(node, stand_in->second)) continue;
    joint.marks &= ~kTwist;
    joint.control_prefix = false;
    // Of a stack in one place, the last one inherits all the others' rotations.
    const bool stacked = joint.parent != kNoNode && joints_[joint.parent].part == joint.part;
    if (stacked && same_position(node, joint.parent)) joints_[joint.parent].marks |= kControl;
  }
}

void JointTree::apply_pins(const std::map<Slot, PinnedSlot>& pinned) {
  for (const auto& [slot, pin] : pinned) {
    const bool usable = pin.node >= 0 && pin.node < size() && !joints_[pin.node].pin;
    pins_[index_of(slot)] = usable ? pin.node : kNoNode;
    if (!usable) continue;
    Joint& joint = joints_[pin.node];
    static_cast<Label&>(joint) = label_for(slot);
    joint.pin = slot;
    joint.is_joint = true;
  }
}

float JointTree::distance(int a, int b) const {
  return glm::distance(joints_[a].at, joints_[b].at);
}

bool JointTree::same_position(int a, int b) const {
  return has_geometry_ && distance(a, b) < kSamePosition;
}

bool JointTree::carries(int top, int node) const {
  if (top == kNoNode || node == kNoNode) return false;
  const int offset = joints_[node].order - joints_[top].order;
  return offset >= 0 && offset < joints_[top].size;
}

int JointTree::fork(int a, int b) const {
  while (a != kNoNode && !carries(a, b)) a = joints_[a].parent;
  return a;
}

std::vector<int> JointTree::path(int top, int node) const {
  std::vector<int> nodes;
  for (; node != kNoNode && node != top; node = joints_[node].parent) nodes.push_back(node);
  std::ranges::reverse(nodes);
  return nodes;
}

std::span<const int> JointTree::subtree(int top) const {
  return std::span(walk_).subspan(joints_[top].order, joints_[top].size);
}

float JointTree::name_fit(int node, Slot slot) const {
  const Joint& joint = joints_[node];
  const bool centre_slot = side_of(slot) == Side::Centre;
  // A sided "hip" is a thigh or beside the pelvis; one with no side is no limb.
  const bool misplaced = centre_slot ? joint.side != Side::Centre
                                     : joint.side == Side::Centre && joint.part == NameClass::Hips;
  return kNameFits * (misplaced ? kOtherPart : kShares[index_of(slot)][std::size_t(joint.part)]);
}

float JointTree::fit(int node, Slot slot) const {
  const Joint& joint = joints_[node];
  if (!joint.is_joint) return kImpossible;
  if (joint.pin) return on_left(*joint.pin) == on_left(slot) ? kPinned : kImpossible;
  return name_fit(node, slot) + joint.quality;
}

float misfit(float ratio, float usual, float spread) {
  constexpr float kMostExtreme = 1e3F;
  // The comparison also catches 0/0.
  const float bounded = ratio < kMostExtreme ? std::max(ratio, 1.0F / kMostExtreme) : kMostExtreme;
  const float deviations = std::log(bounded / usual) / spread;
  return std::log1p(deviations * deviations);
}

}  // namespace understudy::mapping
