#include <algorithm>

#include "base/slots.h"
#include "rig/anatomy.h"
#include "rig/body_tree.h"
#include "rig/generator/generated_rig.h"
#include "rig/pose/pose.h"

namespace understudy::test {

bool GeneratedRig::accepts(Slot slot, int node) const {
  const std::vector<int>& right = answers[index_of(slot)];
  if (std::ranges::count(right, node) > 0) return true;
  if (named || node == kNoNode) return false;
  const Pose world = node_pose(asset);
  float size = 0.0F;
  for (const Transform& joint : world) {
    size = std::max(size, glm::distance(joint.translation, world[node].translation));
  }
  return std::ranges::any_of(right, [&](int other) {
    if (other == kNoNode || glm::length(offset_between(world, node, other)) > 1e-4F * size)
      return false;
    return asset.meshes.empty() || is_ancestor(asset.skeleton, node, other);
  });
}

std::vector<Verdict> judge_mapping(const GeneratedRig& rig, const Mapping& mapping) {
  std::vector<Verdict> verdicts;
  const bool animal = rig.plan == BodyPlan::Quadruped;
  for (int index = 0; index < (animal ? index_of(Slot::LeftShoulder) : kSlotCount); ++index) {
    const SlotMatch& match = mapping.slots[index];
    const bool right = rig.accepts(slot_at(index), match.node);
    if (match.node != kNoNode || !right)
      verdicts.push_back({slot_at(index), right, match.confidence});
  }
  if (!animal) return verdicts;
  for (const Side side : kSides) {
    for (const auto& [role, left] : {std::pair(ChainRole::Foreleg, Slot::LeftUpperArm),
                                     std::pair(ChainRole::Leg, Slot::LeftUpperLeg)}) {
      const Chain* leg = find_chain(mapping, role, side);
      const Slot slot = on_side(side, left);
      const bool right =
          mapping.plan == rig.plan && leg != nullptr && rig.accepts(slot, leg->joints[0]);
      verdicts.push_back({slot, right, mapping.slots[index_of(slot)].confidence});
    }
  }
  return verdicts;
}

bool is_core(Slot slot) {
  const std::string_view name = slot_name(slot);
  return std::ranges::any_of(std::array{"hips", "head", "Arm", "Hand", "Leg", "Foot"},
                             [&](const char* end) { return name.ends_with(end); });
}

}  // namespace understudy::test
