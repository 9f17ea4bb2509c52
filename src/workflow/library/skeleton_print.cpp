#include "workflow/library/skeleton_print.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "math/statistics.h"
#include "rig/joint_names.h"

namespace understudy {
namespace {

/// Whether `ours` has nothing that `theirs` lacks, but for joints at the tips and at the top, which
/// exporters add and drop.
bool is_part_of(const SkeletonPrint& ours, const SkeletonPrint& theirs) {
  return std::ranges::all_of(ours, [&](const auto& entry) {
    const std::string& parent = entry.second.parent;
    const auto above = ours.find(parent);
    return above == ours.end() || above->second.parent.empty() || theirs.contains(parent);
  });
}

std::string index_label(int node) { return "#" + std::to_string(node); }

/// What a label that was written for `saved` is in `here`; none if that lacks the joint.
std::optional<std::string> label_in(const SkeletonPrint& here, const SkeletonPrint& saved,
                                    const std::string& label) {
  if (!label.starts_with('#')) {
    const std::string name = loose_name(label);
    return saved.contains(name) && !here.contains(name) ? std::nullopt : std::optional(label);
  }
  if (label.find_first_not_of("0123456789", 1) != std::string::npos) return label;
  const auto ours = std::ranges::find(
      saved, label, [](const auto& entry) { return index_label(entry.second.node); });
  const auto theirs = ours == saved.end() ? here.end() : here.find(ours->first);
  return theirs == here.end() ? std::nullopt : std::optional(index_label(theirs->second.node));
}

}  // namespace

SkeletonPrint print_of(const Skeleton& skeleton) {
  const Pose world = skeleton.to_world(skeleton.rest_pose());
  SkeletonPrint print;
  std::vector<std::string> keys(skeleton.nodes.size());
  for (int node = 0; node < skeleton.size(); ++node) {
    const Node& joint = skeleton.nodes[node];
    if (!joint.is_joint) continue;
    keys[node] = loose_name(joint.name);
    if (keys[node].empty() || print.contains(keys[node])) keys[node] = index_label(node);
    JointPrint& entry = print[keys[node]] = {.node = node};
    if (joint.parent == kNoNode || keys[joint.parent].empty()) continue;
    entry.parent = keys[joint.parent];
    entry.length = glm::distance(world[node].translation, world[joint.parent].translation);
  }
  return print;
}

std::optional<float> build_difference(const SkeletonPrint& a, const SkeletonPrint& b) {
  std::size_t shared = 0;
  std::vector<float> differences;
  for (const auto& [name, ours] : a) {
    const auto theirs = b.find(name);
    if (theirs == b.end()) continue;
    const std::string& parent = theirs->second.parent;
    if (parent != ours.parent && !parent.empty() && !ours.parent.empty()) return std::nullopt;
    ++shared;
    const float longer = std::max(ours.length, theirs->second.length);
    if (longer > 1e-6F) {
      differences.push_back(std::abs(ours.length - theirs->second.length) / longer);
    }
  }
  // A clip may lack the character's corrective or face joints.
  const bool same =
      2 * shared > std::max(a.size(), b.size()) && (is_part_of(a, b) || is_part_of(b, a));
  if (!same) return std::nullopt;
  // A clip's node pose may have the hips and the IK joints anywhere.
  return percentile(std::move(differences), 0.8F);
}

RigSpec carried_over(RigSpec spec, const SkeletonPrint& saved, const SkeletonPrint& here) {
  const auto lacking = [&](const std::string& label) { return !label_in(here, saved, label); };
  const auto relabel = [&](std::string& label) {
    label = label_in(here, saved, label).value_or("");
  };
  std::erase_if(spec.slots, [&](const auto& slot) { return lacking(slot.second); });
  for (auto& [slot, label] : spec.slots) relabel(label);
  std::erase_if(spec.chains, [&](const ChainSpec& chain) {
    return !chain.joints.empty() && std::ranges::all_of(chain.joints, lacking);
  });
  for (ChainSpec& chain : spec.chains) {
    std::erase_if(chain.joints, lacking);
    std::ranges::for_each(chain.joints, relabel);
  }
  for (auto& [name, pose] : spec.poses) {
    for (const auto& [label, turn] : std::exchange(pose.offsets, {})) {
      if (const auto kept = label_in(here, saved, label)) pose.offsets[*kept] = turn;
    }
  }
  const bool new_top = std::ranges::any_of(here, [&](const auto& entry) {
    return entry.second.parent.empty() && !saved.contains(entry.first);
  });
  if (spec.root && (new_top || lacking(*spec.root))) spec.root.reset();
  if (spec.root) relabel(*spec.root);
  return spec;
}

}  // namespace understudy
