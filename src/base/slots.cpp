#include "base/slots.h"

#include "base/text.h"

namespace understudy {
namespace {

constexpr std::array<std::string_view, kAllSlotCount> kSlotNames{
    // clang-format off
    "hips", "spine", "chest", "upperChest", "neck", "head",
    "leftShoulder", "leftUpperArm", "leftLowerArm", "leftHand",
    "leftUpperLeg", "leftLowerLeg", "leftFoot", "leftToes",
    "rightShoulder", "rightUpperArm", "rightLowerArm", "rightHand",
    "rightUpperLeg", "rightLowerLeg", "rightFoot", "rightToes",
    "leftThumbMetacarpal", "leftThumbProximal", "leftThumbDistal",
    "leftIndexProximal", "leftIndexIntermediate", "leftIndexDistal",
    "leftMiddleProximal", "leftMiddleIntermediate", "leftMiddleDistal",
    "leftRingProximal", "leftRingIntermediate", "leftRingDistal",
    "leftLittleProximal", "leftLittleIntermediate", "leftLittleDistal",
    "rightThumbMetacarpal", "rightThumbProximal", "rightThumbDistal",
    "rightIndexProximal", "rightIndexIntermediate", "rightIndexDistal",
    "rightMiddleProximal", "rightMiddleIntermediate", "rightMiddleDistal",
    "rightRingProximal", "rightRingIntermediate", "rightRingDistal",
    "rightLittleProximal", "rightLittleIntermediate", "rightLittleDistal",
    "leftEye", "rightEye", "jaw",
    // clang-format on
};

}  // namespace

std::string_view slot_name(Slot slot) { return kSlotNames[index_of(slot)]; }

std::optional<Slot> slot_from_name(std::string_view name) {
  for (int index = 0; index < kAllSlotCount; ++index) {
    if (kSlotNames[index] == name) return slot_at(index);
  }
  return std::nullopt;
}

const Chain* Mapping::chain(std::string_view name) const {
  const auto found = find_named(chains, name, &Chain::name);
  return found == chains.end() ? nullptr : &*found;
}

}  // namespace understudy
