#include "rig/mapping/slot_names.h"

#include <algorithm>

#include "base/slots.h"

namespace understudy::mapping {

namespace {

struct SlotNames {
  Slot slot;
  std::array<NameClass, 2> own;
  std::array<NameClass, 2> likely;
  std::array<NameClass, 2> possible;
};

constexpr auto kSlotNames = [] {
  using enum NameClass;
  return std::to_array<SlotNames>({
      {Slot::Hips, {Hips}, {Waist}, {Root, Spine}},
      {Slot::Spine, {Spine}, {Waist}, {}},
      {Slot::Chest, {Spine}, {}, {Waist}},
      {Slot::UpperChest, {Spine}, {}, {Waist}},
      {Slot::Neck, {Neck}, {}, {Spine}},
      {Slot::Head, {Head}, {}, {Spine, Neck}},
      {Slot::LeftShoulder, {Clavicle}, {Shoulder}, {Arm}},
      {Slot::LeftUpperArm, {UpperArm, Arm}, {Shoulder}, {}},
      {Slot::LeftLowerArm, {Forearm}, {Arm}, {Hand}},
      {Slot::LeftHand, {Hand}, {Palm}, {Arm}},
      {Slot::LeftUpperLeg, {Thigh}, {Leg, Hips}, {}},
      {Slot::LeftLowerLeg, {Shin}, {Leg}, {Foot}},
      {Slot::LeftFoot, {Ankle, Foot}, {}, {Leg}},
      {Slot::LeftToes, {Toes}, {Foot}, {Leg}},
  });
}();

}  // namespace

Slot on_left(Slot slot) {
  if (side_of(slot) != Side::Right) return slot;
  const Slot first = is_finger(slot) ? Slot::LeftThumbMetacarpal : Slot::LeftShoulder;
  return next_slot(slot, index_of(first) - index_of(on_side(Side::Right, first)));
}

NameFit name_fit(const Label& label, Slot slot) {
  if (label.part == NameClass::None) return NameFit::Unnamed;
  // A sided "hip" is a thigh or beside the pelvis; one with no side is no limb.
  const bool misplaced = side_of(slot) == Side::Centre
                             ? label.side != Side::Centre
                             : label.side == Side::Centre && label.part == NameClass::Hips;
  if (misplaced || label.has(kProp | kEnd)) return NameFit::Other;
  const SlotNames& names = kSlotNames[index_of(on_left(slot))];
  const auto among = [&](const auto& parts) { return std::ranges::count(parts, label.part) > 0; };
  if (among(names.own)) return NameFit::Own;
  if (among(names.likely)) return NameFit::Likely;
  return among(names.possible) ? NameFit::Possible : NameFit::Other;
}

Label label_for(Slot slot) {
  Label label;
  label.side = side_of(slot);
  if (is_finger(slot)) {
    label.part = NameClass::Finger;
    label.digit = (index_of(on_left(slot)) - kBodySlotCount) / kFingerJointCount;
  } else {
    label.part = kSlotNames[index_of(on_left(slot))].own[0];
  }
  return label;
}

}  // namespace understudy::mapping
