// Joints that are named after a part of the body, and are not that part.
#include <algorithm>
#include <set>

#include "rig/mapping/joint_tree.h"

namespace understudy::mapping {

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

/// Acclaim's wrist is the last third of the forearm, and the hand follows in line with it.
void JointTree::mark_forearm_ends() {
  constexpr float kShortestPiece = 0.05F;
  constexpr float kLeastNextPiece = 0.45F;  // Of the piece before; a palm joint is nearer.
  constexpr float kInLine = 0.999F;
  for (Joint& joint : joints_) {
    if (joint.part != NameClass::Hand || joint.length < kShortestPiece) continue;
    const bool ends_forearm = std::ranges::any_of(joint.children, [&](int child) {
      const Joint& hand = joints_[child];
      return hand.part == NameClass::Hand && hand.plain() && !hand.children.empty() &&
             hand.length > kLeastNextPiece * joint.length &&
             distance(joint.parent, child) > kInLine * (joint.length + hand.length);
    });
    if (!ends_forearm) continue;
    joint.part = NameClass::Forearm;
    joint.marks |= kTwist;
  }
}

}  // namespace understudy::mapping
