// Ways to address the humanoid slots by side, limb and finger.
#pragma once
#include <array>

#include "understudy/mapping.h"
#include "understudy/slot.h"

namespace understudy {

inline constexpr std::array kSides{Side::Left, Side::Right};
inline constexpr std::array kFaceSlots{Slot::LeftEye, Slot::RightEye, Slot::Jaw};
inline constexpr int kFingerCount = 5;
inline constexpr int kFingerJointCount = 3;

constexpr Side opposite(Side side) { return side == Side::Left ? Side::Right : Side::Left; }
/// 0 for the left and 1 for the right.
constexpr int index_of(Side side) { return side == Side::Right ? 1 : 0; }

constexpr int index_of(Slot slot) { return static_cast<int>(slot); }
constexpr Slot slot_at(int index) { return static_cast<Slot>(index); }
/// The slot `steps` further along the same limb or finger.
constexpr Slot next_slot(Slot slot, int steps = 1) { return slot_at(index_of(slot) + steps); }
constexpr bool is_face(Slot slot) { return index_of(slot) >= kSlotCount; }
constexpr bool is_finger(Slot slot) { return index_of(slot) >= kBodySlotCount && !is_face(slot); }

constexpr Side side_of(Slot slot) {
  if (slot < Slot::LeftShoulder || slot == Slot::Jaw) return Side::Centre;
  if (is_face(slot)) return slot == Slot::LeftEye ? Side::Left : Side::Right;
  const Slot first_right = is_finger(slot) ? Slot::RightThumbMetacarpal : Slot::RightShoulder;
  return slot < first_right ? Side::Left : Side::Right;
}

/// The slot on `side` that matches a left one.
constexpr Slot on_side(Side side, Slot left) {
  if (side != Side::Right) return left;
  if (left == Slot::LeftEye) return Slot::RightEye;
  return next_slot(left, is_finger(left)
                             ? kFingerCount * kFingerJointCount
                             : index_of(Slot::RightShoulder) - index_of(Slot::LeftShoulder));
}

/// Finger 0 is the thumb; joint 0 is nearest the wrist.
constexpr Slot finger_slot(Side side, int finger, int joint) {
  return on_side(side, next_slot(Slot::LeftThumbMetacarpal, (finger * kFingerJointCount) + joint));
}

}  // namespace understudy
