#include "rig/mapping/remarks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/slots.h"
#include "base/text.h"
#include "rig/anatomy.h"
#include "rig/mapping/names.h"

namespace understudy {

std::string describe_gaps(const Mapping& mapping) {
  std::vector<std::string> gaps;
  const auto add_limb = [&](const std::string& limb, Slot left, Side side) {
    const std::string name = (side == Side::Left ? "left " : "right ") + limb;
    std::vector<std::string> empty;
    for (int step = 0; step < 3; ++step) {
      const Slot slot = on_side(side, next_slot(left, step));
      if (mapping.node(slot) == kNoNode) empty.emplace_back(slot_name(slot));
    }
    if (empty.size() == 3) empty = {name};
    gaps.insert(gaps.end(), empty.begin(), empty.end());
  };
  if (mapping.node(Slot::Head) == kNoNode) gaps.emplace_back("head");
  if (mapping.plan == BodyPlan::Biped) {
    for (const Side side : kSides) add_limb("arm", Slot::LeftUpperArm, side);
    for (const Side side : kSides) add_limb("leg", Slot::LeftUpperLeg, side);
  }
  if (gaps.empty()) return {};
  return fmt::format(
      "a partial rig, with no {}: the rest is retargeted, and an arm that is not whole gets no IK; "
      "if those joints exist, name them in a rig file",
      list_some(gaps, 8));
}

std::string describe_doubts(const Skeleton& skeleton, const Mapping& mapping) {
  constexpr float kSure = 0.9F;
  constexpr std::size_t kMostNamed = 6;
  std::vector<int> slots;
  bool fingers = false;
  for (int slot = 0; slot < kSlotCount; ++slot) {
    if (mapping.slots[slot].node == kNoNode || mapping.slots[slot].confidence >= kSure) continue;
    if (slot < kBodySlotCount) slots.push_back(slot);
    fingers = fingers || slot >= kBodySlotCount;
  }
  std::ranges::stable_sort(slots, {}, [&](int slot) { return mapping.slots[slot].confidence; });
  std::vector<std::string> doubts;
  doubts.reserve(slots.size() + 1);
  for (const int slot : slots) {
    doubts.push_back(fmt::format("{} ('{}')", slot_name(slot_at(slot)),
                                 joint_label(skeleton, mapping.slots[slot].node)));
  }
  if (fingers) doubts.emplace_back("the fingers");
  if (doubts.empty()) return {};
  return fmt::format(
      "not sure of {}; look at the mapping, and confirm or correct those slots in a rig file",
      list_some(doubts, kMostNamed));
}

std::string describe_sides(const Skeleton& skeleton, const Mapping& mapping) {
  const Chain* leg = find_chain(mapping, ChainRole::Leg, Side::Left);
  if (leg == nullptr) return {};
  const Node& thigh = skeleton.nodes[leg->joints.front()];
  if (mapping::read_names({{{thigh.name}}}).front().side != Side::Right) return {};
  return fmt::format(
      "'{}' is on the body's left, going by the way it faces; if a left-handed tool wrote its "
      "clips, add `mirror`",
      thigh.name);
}

}  // namespace understudy
