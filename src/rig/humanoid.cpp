#include "rig/humanoid.h"

#include <algorithm>

#include "base/slots.h"
#include "math/math.h"

namespace understudy {
namespace {

Slot next_slot_above(Slot slot) {
  if (is_face(slot)) return Slot::Head;
  const Side side = side_of(slot);
  if (slot == on_side(side, Slot::LeftShoulder)) return Slot::UpperChest;
  if (slot == on_side(side, Slot::LeftUpperLeg)) return Slot::Hips;
  const bool knuckle =
      is_finger(slot) && (index_of(slot) - kBodySlotCount) % kFingerJointCount == 0;
  return knuckle ? on_side(side, Slot::LeftHand) : next_slot(slot, -1);
}

glm::vec3 usual_place(Slot slot) {
  // The trunk, and then the left arm and leg.
  constexpr std::array<std::array<float, 3>, 14> kBody{{
      // clang-format off
      {0.0F, 0.96F, 0.0F}, {0.0F, 1.04F, 0.0F}, {0.0F, 1.16F, 0.0F}, {0.0F, 1.28F, 0.0F},
      {0.0F, 1.44F, -0.01F}, {0.0F, 1.53F, 0.0F},
      {0.03F, 1.4F, 0.0F}, {0.16F, 1.39F, -0.01F}, {0.43F, 1.39F, -0.015F}, {0.68F, 1.39F, -0.01F},
      {0.09F, 0.9F, 0.0F}, {0.09F, 0.49F, 0.005F}, {0.09F, 0.08F, -0.02F}, {0.09F, 0.02F, 0.11F},
      // clang-format on
  }};
  if (side_of(slot) == Side::Right) {
    const Slot first = is_finger(slot) ? Slot::LeftThumbMetacarpal : Slot::LeftShoulder;
    const int apart = is_face(slot) ? 1 : index_of(on_side(Side::Right, first)) - index_of(first);
    return usual_place(next_slot(slot, -apart)) * glm::vec3(-1.0F, 1.0F, 1.0F);
  }
  if (slot == Slot::LeftEye) return {0.032F, 1.6F, 0.07F};
  if (slot == Slot::Jaw) return {0.0F, 1.54F, 0.02F};
  if (!is_finger(slot)) {
    const auto [x, y, z] = kBody[index_of(slot)];
    return {x, y, z};
  }
  const int finger = (index_of(slot) - kBodySlotCount) / kFingerJointCount;
  const auto joint = static_cast<float>((index_of(slot) - kBodySlotCount) % kFingerJointCount);
  const glm::vec3 wrist = usual_place(Slot::LeftHand);
  if (finger == 0) return wrist + ((joint + 1.0F) * glm::vec3(0.024F, -0.006F, 0.022F));
  return wrist +
         glm::vec3(0.09F + (0.03F * joint), 0.0F, 0.05F - (0.02F * static_cast<float>(finger)));
}

}  // namespace

bool is_required(Slot slot) {
  constexpr std::array kOptional{Slot::Chest,        Slot::UpperChest,    Slot::Neck,
                                 Slot::LeftShoulder, Slot::RightShoulder, Slot::LeftToes,
                                 Slot::RightToes};
  return index_of(slot) < kBodySlotCount && std::ranges::count(kOptional, slot) == 0;
}

Slot slot_above(Slot slot, const SlotSet& present) {
  Slot above = next_slot_above(slot);
  while (above != Slot::Hips && !present[index_of(above)]) above = next_slot_above(above);
  return above;
}

glm::vec3 usual_offset(Slot slot, const SlotSet& present) {
  return usual_place(slot) -
         (slot == Slot::Hips ? glm::vec3(0.0F) : usual_place(slot_above(slot, present)));
}

Asset humanoid_asset(SlotSet present, const std::array<glm::vec3, kAllSlotCount>& offsets) {
  // What a sender says nothing of is there all the same, if it sends no lengths.
  if (!present[index_of(Slot::LeftFoot)] || offsets[index_of(Slot::LeftFoot)] == glm::vec3(0.0F))
    present |= SlotSet((1ULL << kBodySlotCount) - 1);
  Asset asset;
  std::vector<Node>& nodes = asset.skeleton.nodes;
  for (int index = 0; index < kAllSlotCount; ++index) {
    const Slot slot = slot_at(index);
    if (is_required(slot)) present.set(index);
    if (!present[index]) continue;
    asset.stated_slots[slot] = asset.skeleton.size();
    Node node{.name = std::string(slot_name(slot))};
    if (slot != Slot::Hips) {
      node.parent = asset.stated_slots.at(slot_above(slot, present));
      node.rest.translation =
          offsets[index] == glm::vec3(0.0F) ? usual_offset(slot, present) : offsets[index];
    }
    nodes.push_back(std::move(node));
  }
  const Pose world = asset.skeleton.to_world(asset.skeleton.rest_pose());
  const float drop = -world[asset.stated_slots.at(Slot::LeftFoot)].translation.y;
  const float usual_hips = usual_place(Slot::Hips).y;
  nodes[0].rest.translation.y = drop * usual_hips / (usual_hips - usual_place(Slot::LeftFoot).y);
  return asset;
}

Asset with_stand_in_body(Asset face_take) {
  Asset asset = humanoid_asset({});
  asset.file = std::move(face_take.file);
  asset.takes = std::move(face_take.takes);
  asset.clips = std::move(face_take.clips);
  asset.stated_face = std::move(face_take.stated_face);
  asset.warnings = std::move(face_take.warnings);
  for (Clip& clip : asset.clips) clip.tracks.assign(asset.skeleton.nodes.size(), {});
  return asset;
}

}  // namespace understudy
