// Rigs made from a seed, with the right mapping known. They vary in proportions, joints, rest pose,
// axes, unit and names, and have the helpers, controls and oddities of real ones.
#pragma once
#include <array>
#include <string>
#include <vector>

#include "understudy/asset.h"
#include "understudy/mapping.h"

namespace understudy::test {

/// Seeds below this are kept for measuring; the body model is fitted on those from here on.
inline constexpr unsigned kFirstFittingSeed = 1'000'000;

struct GeneratedRig {
  Asset asset;  ///< About half have a skin, and some a clip.
  BodyPlan plan = BodyPlan::Biped;
  /// The acceptable nodes of each slot, the best first; kNoNode if it may be empty. A quadruped
  /// has the first three joints of each leg here, though a mapping gives it chains.
  std::array<std::vector<int>, kSlotCount> answers;
  bool named = true;
  std::string traits;  ///< For messages.

  [[nodiscard]] int answer(Slot slot) const { return answers[std::size_t(slot)].front(); }
  /// Without names, joints in one place cannot be told apart, unless only one of them moves skin.
  [[nodiscard]] bool accepts(Slot slot, int node) const;
};

GeneratedRig generate_rig(unsigned seed, bool named);

/// One slot that the mapping or the answer fills.
struct Verdict {
  Slot slot;
  bool right;
  float confidence;  ///< 0 for an empty slot.
};

/// For a quadruped, the slots of its trunk and the first joint of each leg.
std::vector<Verdict> judge_mapping(const GeneratedRig& rig, const Mapping& mapping);

/// Hips, head, and the three joints of each limb.
bool is_core(Slot slot);

}  // namespace understudy::test
