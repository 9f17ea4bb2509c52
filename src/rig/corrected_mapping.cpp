#include "rig/corrected_mapping.h"

#include <algorithm>

#include "core/fail.h"
#include "core/slots.h"
#include "rig/anatomy.h"
#include "rig/joint_names.h"
#include "rig/mapping/mapper.h"
#include "rig/poses.h"

namespace understudy {
namespace {

std::map<Slot, PinnedSlot> pinned_slots(const Asset& asset, const RigSpec& spec) {
  std::map<Slot, PinnedSlot> pinned;
  std::map<int, Slot> taken;
  for (const auto& [slot, label] : spec.slots) {
    const std::string place = fmt::format("slot {}", slot_name(slot));
    const int node = label.empty() ? kNoNode : find_joint(asset.skeleton, label, place);
    if (node != kNoNode && !taken.emplace(node, slot).second) {
      fail(ErrorKind::Usage, "{}: '{}' is in slot {} too; a joint fills one slot at most", place,
           label, slot_name(taken[node]));
    }
    pinned[slot] = {node, "set in the rig file"};
  }
  for (const auto& [slot, node] : asset.stated_slots) {
    if (!taken.contains(node)) pinned.insert({slot, {node, "in the file's own humanoid table"}});
  }
  return pinned;
}

std::vector<glm::vec3> positions_of(const Pose& world) {
  std::vector<glm::vec3> positions;
  positions.reserve(world.size());
  for (const Transform& transform : world) positions.push_back(transform.translation);
  return positions;
}

bool has_hips(const Mapping& mapping) { return mapping.node(Slot::Hips) != kNoNode; }

Mapping automatic_mapping(const Asset& asset, const RigSpec& spec, std::span<const Pose> samples) {
  std::vector<int> skinned;
  for (const Skin& skin : asset.skins) {
    skinned.insert(skinned.end(), skin.joints.begin(), skin.joints.end());
  }
  const auto map_in = [&](const Pose& world) {
    return map_skeleton({asset.skeleton, positions_of(world), skinned, pinned_slots(asset, spec)});
  };
  const auto bind = bind_pose(asset);
  const Pose rest = bind.value_or(node_pose(asset));
  Mapping mapping = map_in(rest);
  const bool sound = has_hips(mapping) && feet_centre(mapping, rest) && stands(mapping, rest) &&
                     asymmetry(mapping, rest) < 0.25F;
  if (sound || samples.empty() || (bind && has_hips(mapping))) return mapping;
  Mapping moving = map_in(samples.front());
  return has_hips(moving) ? moving : mapping;
}

/// The nearest ancestor of `node` that is the hips or in a chain, or else its parent.
int base_for(const Skeleton& skeleton, const Mapping& mapping, int node) {
  const int parent = skeleton.nodes[node].parent;
  for (int above = parent; above != kNoNode; above = skeleton.nodes[above].parent) {
    const auto holds = [above](const Chain& c) { return std::ranges::count(c.joints, above) > 0; };
    if (above == mapping.node(Slot::Hips) || std::ranges::any_of(mapping.chains, holds))
      return above;
  }
  return parent;
}

/// Takes `joint` out of whatever else it was taken for.
void release(Mapping& mapping, int joint) {
  for (Chain& chain : mapping.chains) {
    if (std::erase(chain.joints, joint) > 0 || chain.tip == joint) chain.tip = kNoNode;
  }
  std::erase_if(mapping.twists, [joint](const TwistJoint& twist) { return twist.node == joint; });
  std::erase_if(mapping.followers, [joint](const Follower& one) { return one.node == joint; });
}

void apply_chain(Mapping& mapping, const Skeleton& skeleton, const ChainSpec& spec) {
  const std::string place = fmt::format("chain '{}'", spec.name);
  Chain chain{.name = spec.name, .role = spec.role, .side = spec.side};
  for (const std::string& label : spec.joints) {
    const int joint = find_joint(skeleton, label, place);
    if (joint == mapping.node(Slot::Hips) || std::ranges::count(chain.joints, joint) > 0) {
      fail(ErrorKind::Usage, "{}: '{}' is the hips or is listed twice; take it out", place, label);
    }
    chain.joints.push_back(joint);
  }
  if (const Chain* old = mapping.chain(spec.name); old != nullptr && !chain.joints.empty()) {
    if (!old->joints.empty() && old->joints.front() == chain.joints.front()) chain.base = old->base;
    if (!old->joints.empty() && old->joints.back() == chain.joints.back()) chain.tip = old->tip;
  }
  for (const int joint : chain.joints) release(mapping, joint);
  if (chain.base == kNoNode && !chain.joints.empty()) {
    chain.base = base_for(skeleton, mapping, chain.joints.front());
  }
  const auto old = std::ranges::find(mapping.chains, spec.name, &Chain::name);
  if (old == mapping.chains.end()) {
    mapping.chains.push_back(std::move(chain));
  } else {
    *old = std::move(chain);
  }
}

int root_named(const Skeleton& skeleton, const Mapping& mapping, const std::string& label) {
  if (label.empty()) return kNoNode;
  const int root = find_joint(skeleton, label, "root");
  for (int above = skeleton.nodes[mapping.node(Slot::Hips)].parent; above != kNoNode;
       above = skeleton.nodes[above].parent) {
    if (above == root) return root;
  }
  fail(ErrorKind::Usage, "root: '{}' is not above the hips; name one of their ancestors", label);
}

}  // namespace

Mapping corrected_mapping(const Asset& asset, const RigSpec& spec, std::span<const Pose> samples) {
  Mapping mapping = automatic_mapping(asset, spec, samples);
  if (!has_hips(mapping)) {
    fail(ErrorKind::Unusable,
         "no hips were found among its {} nodes, so it is no character that we recognise; if it is "
         "one, name the hips in a rig file",
         asset.skeleton.size());
  }
  for (const ChainSpec& chain : spec.chains) apply_chain(mapping, asset.skeleton, chain);
  std::erase_if(mapping.chains, [](const Chain& chain) { return chain.joints.empty(); });
  if (spec.root) mapping.root = root_named(asset.skeleton, mapping, *spec.root);
  return mapping;
}

}  // namespace understudy
