// The parts of a humanoid that joints are mapped to.
#pragma once
#include <cstdint>
#include <optional>
#include <string_view>

namespace understudy {

/// VRM 1.0's humanoid bones: 22 body slots, 30 of fingers, and then 3 of the face.
enum class Slot : std::uint8_t {
  // clang-format off
  Hips, Spine, Chest, UpperChest, Neck, Head,
  LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand,
  LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes,
  RightShoulder, RightUpperArm, RightLowerArm, RightHand,
  RightUpperLeg, RightLowerLeg, RightFoot, RightToes,
  LeftThumbMetacarpal, LeftThumbProximal, LeftThumbDistal,
  LeftIndexProximal, LeftIndexIntermediate, LeftIndexDistal,
  LeftMiddleProximal, LeftMiddleIntermediate, LeftMiddleDistal,
  LeftRingProximal, LeftRingIntermediate, LeftRingDistal,
  LeftLittleProximal, LeftLittleIntermediate, LeftLittleDistal,
  RightThumbMetacarpal, RightThumbProximal, RightThumbDistal,
  RightIndexProximal, RightIndexIntermediate, RightIndexDistal,
  RightMiddleProximal, RightMiddleIntermediate, RightMiddleDistal,
  RightRingProximal, RightRingIntermediate, RightRingDistal,
  RightLittleProximal, RightLittleIntermediate, RightLittleDistal,
  LeftEye, RightEye, Jaw,
  // clang-format on
};

inline constexpr int kBodySlotCount = 22;
inline constexpr int kSlotCount = 52;     ///< Of the body and fingers.
inline constexpr int kAllSlotCount = 55;  ///< With those of the face.

/// The VRM 1.0 bone name, such as "leftUpperArm".
[[nodiscard]] std::string_view slot_name(Slot slot);
/// The slot of that name, if there is one.
[[nodiscard]] std::optional<Slot> slot_from_name(std::string_view name);

}  // namespace understudy
