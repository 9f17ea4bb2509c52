#include <algorithm>

#include "base/slots.h"
#include "retarget/plan/pairing.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

/// Where each bone starts along the chain, from 0 to 1, and then 1 for the end of the last.
std::vector<float> bone_starts(const RigData& rig, const Chain& chain) {
  std::vector<int> points = chain.joints;
  // Only the spine's last bone has a length that all rigs agree on: it reaches the neck.
  const Chain* neck = find_chain(rig.mapping, ChainRole::Neck);
  if (chain.role == ChainRole::Spine && neck != nullptr) points.push_back(neck->joints.front());
  std::vector<float> starts{0.0F};
  for (std::size_t i = 1; i < points.size(); ++i) {
    const float length = glm::length(offset_between(rig.aligned, points[i - 1], points[i]));
    starts.push_back(starts.back() + std::max(length, 1e-4F * rig.size));
  }
  if (points.size() == chain.joints.size()) {
    // A head or a foot is the chain's end point; the last bone of a tail is like the others.
    const bool is_point = chain.role == ChainRole::Neck || chain.role == ChainRole::Leg ||
                          chain.role == ChainRole::Foreleg || chain.role == ChainRole::Arm;
    const float mean = points.size() > 1 ? starts.back() / (points.size() - 1) : rig.size;
    starts.push_back(starts.back() + ((is_point ? 1e-3F : 1.0F) * mean));
  }
  const float total = starts.back();
  for (float& start : starts) start /= total;
  return starts;
}

/// The source bones that lie beside the stretch from `from` to `to`, each by its length there.
std::vector<Share> covered(const Chain& source, const std::vector<float>& starts, float from,
                           float to) {
  std::vector<Share> shares;
  for (std::size_t i = 0; i < source.joints.size(); ++i) {
    const float overlap = std::min(to, starts[i + 1]) - std::max(from, starts[i]);
    if (overlap > 0.0F) shares.push_back({source.joints[i], overlap / (to - from)});
  }
  return shares;
}

/// The two source bones whose middles lie either side of `along`, with the chain's base at 0.
std::vector<Share> around(const Chain& source, const std::vector<float>& starts, float along) {
  int before = source.base == kNoNode ? source.joints.front() : source.base;
  float before_middle = 0.0F;
  for (std::size_t i = 0; i < source.joints.size(); ++i) {
    const float middle = (starts[i] + starts[i + 1]) / 2.0F;
    if (along <= middle) {
      const float blend = (along - before_middle) / (middle - before_middle);
      return {{before, 1.0F - blend}, {source.joints[i], blend}};
    }
    before = source.joints[i];
    before_middle = middle;
  }
  return {{before, 1.0F}};
}

/// Which joint of a limb or finger this is, going by its slot; -1 if it has none.
int index_by_slot(const Mapping& mapping, const Chain& chain, int joint) {
  const auto match = std::ranges::find(mapping.slots, joint, &SlotMatch::node);
  if (match == mapping.slots.end()) return -1;
  const auto slot = static_cast<int>(match - mapping.slots.begin());
  if (chain.role == ChainRole::Finger) return (slot - kBodySlotCount) % kFingerJointCount;
  if (chain.role == ChainRole::Arm) return slot - index_of(on_side(chain.side, Slot::LeftUpperArm));
  if (chain.role == ChainRole::Leg) return slot - index_of(on_side(chain.side, Slot::LeftUpperLeg));
  return -1;
}

std::vector<int> indices(const Mapping& mapping, const Chain& chain, bool by_slot) {
  std::vector<int> found;
  for (const int joint : chain.joints) {
    const int along = by_slot ? index_by_slot(mapping, chain, joint) : std::ssize(found);
    if (along < 0) return indices(mapping, chain, false);
    found.push_back(along);
  }
  return found;
}

/// Lets a limb that has no knee or elbow point at the source's ankle or wrist, and a knee that is
/// bent at rest fold by so much less that it does not pass through the thigh.
void suit_limb(const Setup& setup, const Chain& source, const Chain& target,
               std::vector<std::vector<Share>>& shares) {
  constexpr float kFolded = 170.0F * kDegree;
  const auto limb_of = [](const RigData& rig, const Chain& chain) {
    return chain.role == ChainRole::Arm ? find_arm(rig.mapping, chain.side)
                                        : find_leg(rig.mapping, chain.side);
  };
  if (source.role != target.role ||
      (target.role != ChainRole::Arm && target.role != ChainRole::Leg))
    return;
  const auto theirs = limb_of(setup.source, source);
  if (!theirs || shares[0].empty() || shares[0][0].source != theirs->upper) return;
  const auto has_middle = [&](int joint) {
    return index_by_slot(setup.target.mapping, target, joint) == 1;
  };
  if (std::ranges::none_of(target.joints, has_middle))
    shares[0] = {{theirs->upper, 0.5F}, {theirs->lower, 0.5F}};
  const auto ours = limb_of(setup.target, target);
  if (!ours || !ours->is_leg || !setup.target.has_own_stance) return;
  const float share = (kFolded - bend_of(*ours, setup.target.aligned)) /
                      (kFolded - bend_of(*theirs, setup.source.aligned));
  if (share > 0.0F && share < 0.99F)
    shares[1] = {{theirs->lower, share}, {theirs->upper, 1.0F - share}};
}

}  // namespace

std::vector<std::vector<Share>> shares_by_length(const Setup& setup, const Chain& source,
                                                 const Chain& target) {
  const std::vector<float> theirs = bone_starts(setup.source, source);
  const std::vector<float> ours = bone_starts(setup.target, target);
  std::vector<std::vector<Share>> shares;
  for (std::size_t i = 0; i + 1 < target.joints.size(); ++i) {
    if (source.joints.size() == target.joints.size()) {
      shares.push_back({{source.joints[i], 1.0F}});
    } else if (source.joints.size() > target.joints.size()) {
      shares.push_back(covered(source, theirs, ours[i], ours[i + 1]));
    } else {
      shares.push_back(around(source, theirs, (ours[i] + ours[i + 1]) / 2.0F));
    }
  }
  shares.push_back({{source.joints.back(), 1.0F}});
  return shares;
}

std::vector<std::vector<Share>> shares_one_to_one(const Setup& setup, const Chain& source,
                                                  const Chain& target) {
  const bool by_slot = source.role == target.role;
  const std::vector<int> theirs = indices(setup.source.mapping, source, by_slot);
  std::vector<std::vector<Share>> shares;
  for (const int along : indices(setup.target.mapping, target, by_slot)) {
    shares.emplace_back();
    const auto match = std::ranges::find(theirs, along);
    if (match != theirs.end()) shares.back().push_back({source.joints[match - theirs.begin()]});
  }
  suit_limb(setup, source, target, shares);
  return shares;
}

}  // namespace understudy
