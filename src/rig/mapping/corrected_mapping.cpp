#include "rig/mapping/corrected_mapping.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/slots.h"
#include "base/text.h"
#include "rig/anatomy.h"
#include "rig/armatures.h"
#include "rig/joint_names.h"
#include "rig/mapping/clues.h"
#include "rig/pose/pose.h"
#include "rig/rig_data.h"

namespace understudy {
namespace {

/// Whether `later` is further out than `earlier` along the trunk, one limb or one finger.
bool comes_after(Slot earlier, Slot later) {
  const auto run_of = [](Slot slot) {
    constexpr int kLimbSlots = 4;
    const int index = index_of(slot);
    if (is_finger(slot)) return kBodySlotCount + ((index - kBodySlotCount) / kFingerJointCount);
    return slot <= Slot::Head ? 0 : 1 + ((index - index_of(Slot::LeftShoulder)) / kLimbSlots);
  };
  // Some rigs hang the pelvis from the spine.
  return earlier != Slot::Hips && earlier < later && run_of(earlier) == run_of(later);
}

void check_slot_order(const Skeleton& skeleton, const std::map<int, Slot>& slots) {
  for (const auto& [inner, earlier] : slots) {
    for (const auto& [outer, later] : slots) {
      if (!comes_after(earlier, later) || !is_ancestor(skeleton, outer, inner)) continue;
      fail(ErrorKind::Usage, "slots {} and {} are in the wrong order: '{}' hangs from '{}'",
           slot_name(earlier), slot_name(later), joint_label(skeleton, inner),
           joint_label(skeleton, outer));
    }
  }
}

std::map<Slot, PinnedSlot> pinned_slots(const Asset& asset, const RigSpec& spec) {
  std::map<Slot, PinnedSlot> pinned;
  std::map<int, Slot> taken;
  for (const auto& [slot, label] : spec.slots) {
    if (is_face(slot)) continue;
    const std::string context = fmt::format("slot {}", slot_name(slot));
    const int node = label.empty() ? kNoNode : find_joint(asset.skeleton, label, context);
    if (node == kNoNode && slot == Slot::Hips) {
      fail(ErrorKind::Usage, "slot hips cannot be empty; name a joint, or leave the slot out");
    }
    if (node != kNoNode && !taken.emplace(node, slot).second) {
      fail(ErrorKind::Usage, "{}: '{}' is in slot {} too; a joint fills one slot at most", context,
           label, slot_name(taken[node]));
    }
    pinned[slot] = {node, "set in the rig file"};
  }
  check_slot_order(asset.skeleton, taken);
  for (const auto& [slot, node] : asset.stated_slots) {
    if (!taken.contains(node) && !is_face(slot))
      pinned.insert({slot, {node, "in the file's own humanoid table"}});
  }
  return pinned;
}

bool has_hips(const Mapping& mapping) { return mapping.node(Slot::Hips) != kNoNode; }

/// Of the nodes in `body` alone.
Mapping automatic_mapping(const Asset& asset, const SubSkeleton& body, const RigSpec& spec,
                          std::map<Slot, PinnedSlot> pinned, std::span<const Pose> samples) {
  for (auto& [slot, pin] : pinned) {
    if (pin.node != kNoNode) pin.node = body.inner[pin.node];
  }
  std::vector<int> forelegs;
  for (const ChainSpec& chain : spec.chains) {
    const std::string name = lower_case(chain.name);
    const bool is_foreleg = chain.role ? chain.role == ChainRole::Foreleg
                                       : name == "leftforeleg" || name == "rightforeleg";
    for (const std::string& label : chain.joints) {
      const int joint = find_joint(asset.skeleton, label, fmt::format("chain '{}'", chain.name));
      if (is_foreleg && body.inner[joint] != kNoNode) forelegs.push_back(body.inner[joint]);
    }
  }
  const auto map_in = [&](const Pose& world) {
    const Clues clues(asset, body, world, samples);
    MapperInput input = clues.input();
    input.pinned = pinned;
    input.forelegs = forelegs;
    return body.in_whole(map_skeleton(input));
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

/// Maps the first body of the file. Its copies follow it, and the others are bystanders.
void map_first_body(RigData& rig, const Asset& asset, std::span<const Pose> samples) {
  const std::map<Slot, PinnedSlot> pinned = pinned_slots(asset, rig.spec);
  std::vector<int> stated;
  stated.reserve(pinned.size());
  for (const auto& [slot, pin] : pinned) stated.push_back(pin.node);
  const std::vector<Armature> armatures = find_armatures(asset, stated);
  const std::vector<bool> all(asset.skeleton.nodes.size(), true);
  const SubSkeleton body(asset.skeleton, armatures.empty() ? all : armatures.front().nodes);
  rig.mapping = automatic_mapping(asset, body, rig.spec, pinned, samples);
  rig.bystanders.assign(all.size(), false);
  if (armatures.empty()) return;

  const Armature& own = armatures.front();
  std::ranges::copy(own.twins, std::back_inserter(rig.mapping.followers));
  for (const Armature& other : std::span(armatures).subspan(1)) {
    for (std::size_t node = 0; node < all.size(); ++node) {
      if (!own.nodes[node] && (other.nodes[node] || other.copies[node]))
        rig.bystanders[node] = true;
    }
    rig.notes.push_back(
        fmt::format("has another body, which stays as it is; to take that one, name '{}' as the "
                    "hips in a rig file",
                    joint_label(asset.skeleton, other.hips)));
  }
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
    if (!chain.joints.empty() && chain.joints.front() == joint) chain.base = joint;
    if (std::erase(chain.joints, joint) > 0 || chain.tip == joint) chain.tip = kNoNode;
  }
  std::erase_if(mapping.twists, [joint](const TwistJoint& twist) { return twist.node == joint; });
  std::erase_if(mapping.followers, [joint](const Follower& one) { return one.node == joint; });
}

void apply_chain(Mapping& mapping, const Skeleton& skeleton, const ChainSpec& spec) {
  const std::string context = fmt::format("chain '{}'", spec.name);
  Chain chain{.name = spec.name,
              .role = spec.role.value_or(ChainRole::Other),
              .side = spec.side.value_or(Side::Centre)};
  for (const std::string& label : spec.joints) {
    const int joint = find_joint(skeleton, label, context);
    if (joint == mapping.node(Slot::Hips) || std::ranges::count(chain.joints, joint) > 0) {
      fail(ErrorKind::Usage, "{}: '{}' is the hips or is listed twice; take it out", context,
           label);
    }
    if (!chain.joints.empty() && is_ancestor(skeleton, joint, chain.joints.back())) {
      fail(ErrorKind::Usage,
           "{}: '{}' is in the wrong order; list the joints from the body outward", context, label);
    }
    chain.joints.push_back(joint);
  }
  const auto old = std::ranges::find(mapping.chains, spec.name, &Chain::name);
  if (old != mapping.chains.end() && !chain.joints.empty()) {
    chain.role = spec.role.value_or(old->role);
    chain.side = spec.side.value_or(old->side);
    if (!old->joints.empty() && old->joints.front() == chain.joints.front()) chain.base = old->base;
    if (!old->joints.empty() && old->joints.back() == chain.joints.back()) chain.tip = old->tip;
  }
  for (const int joint : chain.joints) release(mapping, joint);
  if (chain.base == kNoNode && !chain.joints.empty()) {
    chain.base = base_for(skeleton, mapping, chain.joints.front());
  }
  if (old == mapping.chains.end()) {
    mapping.chains.push_back(std::move(chain));
  } else {
    *old = std::move(chain);
  }
}

/// `chains`, with the name of an automatic chain in its own letter case. Of several that could
/// mean it, the exact one does, or else the first.
std::vector<ChainSpec> respelt(const Mapping& mapping, std::vector<ChainSpec> chains) {
  for (ChainSpec& chain : chains) {
    const Chain* meant = mapping.chain(chain.name);
    if (meant != nullptr && std::ranges::count(chains, meant->name, &ChainSpec::name) == 0) {
      chain.name = meant->name;
    }
  }
  return chains;
}

/// Whether a mapper might find a chain of that name. Which it does find differs between versions,
/// and a rig file that removes one must go on opening.
bool could_be_automatic(const Skeleton& skeleton, const std::string& name) {
  constexpr std::array kLimbs{"clavicle", "arm",  "leg",    "foreleg", "thumb", "index",
                              "middle",   "ring", "little", "tail",    "wing"};
  const std::string whole = lower_case(name);
  // Chains that share a name are numbered.
  const std::string stem = whole.substr(0, whole.find_last_not_of("0123456789") + 1);
  const auto is_limb = [&](const std::string& limb) {
    return stem == "left" + limb || stem == "right" + limb;
  };
  const auto starts_at = [&](const Node& node) {
    const std::string own = lower_case(node.name.substr(node.name.find_last_of(":|") + 1));
    return !own.empty() && (own == whole || own == stem);
  };
  return stem == "spine" || stem == "neck" || stem == "tail" ||
         std::ranges::any_of(kLimbs, is_limb) || std::ranges::any_of(skeleton.nodes, starts_at);
}

/// A misspelt name would otherwise remove nothing, and say nothing.
void check_removals(const Skeleton& skeleton, const Mapping& mapping, const RigSpec& spec) {
  std::vector<std::string> names;
  names.reserve(mapping.chains.size());
  for (const Chain& chain : mapping.chains) names.push_back(chain.name);
  for (const ChainSpec& chain : spec.chains) {
    if (!chain.joints.empty() || mapping.chain(chain.name) != nullptr) continue;
    if (could_be_automatic(skeleton, chain.name)) continue;
    fail(ErrorKind::Usage, "there is no chain '{}' to remove; {}", chain.name,
         suggest(chain.name, names));
  }
}

/// A slot is a view of a chain, so it goes when its joint is in none.
void empty_loose_slots(Mapping& mapping) {
  for (SlotMatch& match : std::span(mapping.slots).subspan(1)) {
    const auto holds = [&](const Chain& chain) {
      return std::ranges::count(chain.joints, match.node) > 0;
    };
    if (std::ranges::none_of(mapping.chains, holds)) match = {};
  }
}

int root_named(const Skeleton& skeleton, const Mapping& mapping, const std::string& label) {
  if (label.empty()) return kNoNode;
  const int root = find_joint(skeleton, label, "root");
  if (is_ancestor(skeleton, root, mapping.node(Slot::Hips))) return root;
  fail(ErrorKind::Usage, "root: '{}' is not above the hips; name one of their ancestors", label);
}

}  // namespace

void choose_mapping(RigData& rig, const Asset& asset, std::span<const Pose> samples) {
  map_first_body(rig, asset, samples);
  Mapping& mapping = rig.mapping;
  const RigSpec& spec = rig.spec;
  if (!has_hips(mapping)) {
    fail(ErrorKind::Unusable,
         "no hips were found among its {} nodes, so it is no character that we recognise; if it is "
         "one, name the hips in a rig file",
         asset.skeleton.size());
  }
  check_removals(asset.skeleton, mapping, spec);
  for (const ChainSpec& chain : respelt(mapping, spec.chains)) {
    apply_chain(mapping, asset.skeleton, chain);
  }
  std::erase_if(mapping.chains, [](const Chain& chain) { return chain.joints.empty(); });
  if (!spec.chains.empty()) empty_loose_slots(mapping);
  if (spec.root) mapping.root = root_named(asset.skeleton, mapping, *spec.root);
}

void settle_root(RigData& rig) {
  if (rig.spec.root) return;
  const std::vector<Node>& nodes = rig.skeleton.nodes;
  const int top = std::exchange(rig.mapping.root, kNoNode);
  if (top == kNoNode) return;
  for (int node = nodes[rig.mapping.node(Slot::Hips)].parent; node >= top;
       node = nodes[node].parent) {
    if (rig.is_near_floor(node) && nodes[node].is_joint) rig.mapping.root = node;
  }
}

}  // namespace understudy
