#include "retarget/plan/pairing.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "rig/anatomy.h"
#include "rig/joint_names.h"

namespace understudy {
namespace {

const Chain& chain_named(const Mapping& mapping, const std::string& name, std::string_view rig) {
  if (const Chain* chain = mapping.chain(name)) return *chain;
  std::vector<std::string> names;
  names.reserve(mapping.chains.size());
  for (const Chain& chain : mapping.chains) names.push_back(chain.name);
  fail(ErrorKind::Usage, "the {} has no chain '{}'; {}", rig, name, suggest(name, names));
}

/// A hand with fewer fingers moves the missing ones with their neighbour nearer the thumb.
const Chain* stand_in_finger(const Mapping& source, const Chain& finger) {
  const std::string side = finger.side == Side::Left ? "left" : "right";
  const Chain* nearest = nullptr;
  for (const char* name : {"Index", "Middle", "Ring", "Little"}) {
    if (finger.name == side + name) return nearest;
    if (const Chain* chain = source.chain(side + name)) nearest = chain;
  }
  return nullptr;
}

const Chain* automatic_source(const Setup& setup, const Chain& chain) {
  const Mapping& source = setup.source.mapping;
  const Chain* namesake = source.chain(chain.name);
  if (namesake != nullptr && namesake->role == chain.role) return namesake;
  if (chain.role == ChainRole::Finger) return stand_in_finger(source, chain);
  if (chain.role != ChainRole::Other) {
    if (const Chain* alike = find_chain(source, chain.role, chain.side)) return alike;
  }
  const std::string name = loose_name(chain.name);
  const auto similar = std::ranges::find_if(source.chains, [&](const Chain& other) {
    return other.side == chain.side && loose_name(other.name) == name;
  });
  return similar == source.chains.end() ? nullptr : &*similar;
}

RotationMode automatic_mode(const Setup& setup, const Chain& source, const Chain& target) {
  const bool is_limb = target.role == ChainRole::Arm || target.role == ChainRole::Leg ||
                       target.role == ChainRole::Finger;
  return setup.both_bipeds() && is_limb && source.role == target.role ? RotationMode::OneToOne
                                                                      : RotationMode::Interpolated;
}

glm::vec3 direction_of(const RigData& rig, const Chain& chain) {
  const int last =
      chain.joints.size() > 1 || chain.tip == kNoNode ? chain.joints.back() : chain.tip;
  return offset_between(rig.aligned, chain.joints.front(), last);
}

/// The target's bones stretch as those of their main sources do.
void pair_stretches(Pairing& pairing, const RigData& rig, std::span<const Stretch> stretches) {
  for (const auto& [chain, source] : pairing.chains) {
    int from = chain->side == Side::Centre ? chain->base : kNoNode;
    for (const int joint : chain->joints) {
      const int start = std::exchange(from, joint);
      const auto stretch =
          std::ranges::find(stretches, pairing.drives[joint].main_source(), &Stretch::to);
      if (start == kNoNode || stretch == stretches.end() || !rig.tree.carries(start, joint))
        continue;
      for (int node = joint; node != start; node = rig.tree.parent(node))
        pairing.drives[node].stretch = *stretch;
    }
  }
}

void drive_chain(Pairing& pairing, const Setup& setup, const Chain& source, const Chain& target,
                 const ChainPair& pair) {
  const RotationMode mode = pair.rotation == RotationMode::Automatic
                                ? automatic_mode(setup, source, target)
                                : pair.rotation;
  const auto shares = mode == RotationMode::OneToOne ? shares_one_to_one(setup, source, target)
                                                     : shares_by_length(setup, source, target);
  // An arm is aligned outward and a foreleg downward; like chains share their aligned pose.
  const glm::vec3 ours = direction_of(setup.target, target);
  const bool unlike = (source.role == ChainRole::Arm) != (target.role == ChainRole::Arm) &&
                      glm::length(ours) > 0.0F;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    pairing.drives[target.joints[i]] = {
        .shares = shares[i],
        .correction = unlike ? arc(ours, direction_of(setup.source, source)) : kIdentity,
        .weight = mode == RotationMode::None ? 0.0F : pair.weight,
        .translation = pair.translation};
  }
  if (mode != RotationMode::None && pair.weight > 0.0F)
    pairing.chains.emplace_back(&target, &source);
}

/// Returns, per target node, whether its chain has settled how it moves.
std::vector<bool> pair_chains(Pairing& pairing, const Setup& setup,
                              const std::vector<int>& namesakes, bool idle_fingers) {
  const Settings& settings = setup.settings;
  for (const ChainPair& pair : settings.chains) {
    chain_named(setup.target.mapping, pair.target, "character");
  }
  std::vector<bool> settled(pairing.drives.size());
  std::vector<std::string> idle;
  for (const Chain& chain : setup.target.mapping.chains) {
    const auto stated = std::ranges::find(settings.chains, chain.name, &ChainPair::target);
    const bool is_stated = stated != settings.chains.end();
    const bool has_namesakes = namesakes[chain.joints.front()] != kNoNode;
    if (!is_stated && chain.role == ChainRole::Other && has_namesakes) continue;
    for (const int joint : chain.joints) settled[joint] = true;
    if (chain.role == ChainRole::Finger && !settings.fingers) continue;

    const ChainPair pair = is_stated ? *stated : ChainPair{};
    const Chain* source = pair.source.empty()
                              ? automatic_source(setup, chain)
                              : &chain_named(setup.source.mapping, pair.source, "source");
    if (chain.role == ChainRole::Finger && !is_stated && (source == nullptr || idle_fingers)) {
      pairing.relaxed.push_back(&chain);
    } else if (source != nullptr) {
      drive_chain(pairing, setup, *source, chain, pair);
    } else if (chain.role != ChainRole::Other && !is_stated) {
      idle.push_back(chain.name);
    }
  }
  if (!idle.empty()) {
    pairing.notes.push_back("the source has nothing for these chains, which stay at rest: " +
                            list_some(idle));
  }
  return settled;
}

/// The ancestors of the hips, nearest first.
std::vector<int> above_hips(const RigData& rig) {
  std::vector<int> ancestors;
  for (int node = rig.skeleton.nodes[rig.mapping.node(Slot::Hips)].parent; node != kNoNode;
       node = rig.skeleton.nodes[node].parent) {
    ancestors.push_back(node);
  }
  return ancestors;
}

/// A joint at hip height, such as Biped's centre of mass, bobs and tumbles, and so is no root.
bool can_be_root(const RigData& rig, int node) {
  if (node == kNoNode) return false;
  const bool stated = rig.spec.root.has_value() && node == rig.mapping.root;
  return stated || rig.is_near_floor(node);
}

void pair_roots(Pairing& pairing, const Setup& setup) {
  const RigData& source = setup.source;
  const RigData& target = setup.target;
  if (pairing.same_skeleton) {
    for (const int node : above_hips(target)) {
      const bool rides = target.tree.carries(target.mapping.node(Slot::Hips), node);
      if (target.skeleton.nodes[node].is_joint && !rides) pairing.roots.push_back({node, node});
    }
    return;
  }
  if (!can_be_root(target, target.mapping.root)) return;
  std::vector<int> parents = above_hips(source);
  parents.insert(parents.begin(), source.mapping.root);
  const auto found = std::ranges::find_if(parents, [&](int n) { return can_be_root(source, n); });
  // With no source, the root is still keyed, since engines expect its track.
  pairing.roots.push_back({target.mapping.root, found == parents.end() ? kNoNode : *found});
}

void pair_namesakes(Pairing& pairing, const Setup& setup, const std::vector<int>& namesakes,
                    std::vector<bool> settled) {
  const RigData& target = setup.target;
  const int hips = target.mapping.node(Slot::Hips);
  settled[hips] = true;
  for (const int node : above_hips(target)) settled[node] = true;
  for (const Follower& follower : target.mapping.followers) {
    if (follower.snaps) settled[follower.node] = true;
  }
  for (const int node : target.tree.order()) {
    const int namesake = namesakes[node];
    if (target.bystanders[node]) continue;
    if (settled[node] || namesake == kNoNode || !target.skeleton.nodes[node].is_joint) continue;
    // Names such as "Bone.001" meet by chance, so the two must hang from matching joints as well.
    const int ours = target.tree.parent(node);
    const int theirs = setup.source.tree.parent(namesake);
    const bool alike = ours == kNoNode
                           ? theirs == kNoNode
                           : theirs != kNoNode && (namesakes[ours] == theirs ||
                                                   pairing.drives[ours].main_source() == theirs);
    if (!alike) continue;
    // Faces and props move by translation. A joint inside a limb keeps the limb's lengths.
    const auto branch = target.tree.branch(node);
    const bool structural = std::ranges::any_of(branch, [&](int n) { return bool{settled[n]}; }) ||
                            std::ranges::count(target.mapping.twists, node, &TwistJoint::node) > 0;
    pairing.drives[node] = {
        .shares = {{namesake}},
        .relative = true,
        .translation = structural ? TranslationMode::None : TranslationMode::Scaled};
  }
}

}  // namespace

int Drive::main_source() const {
  return shares.empty() ? kNoNode : std::ranges::max(shares, {}, &Share::weight).source;
}

const Chain* Pairing::source_of(const Chain& target) const {
  for (const auto& [ours, theirs] : chains) {
    if (ours == &target) return theirs;
  }
  return nullptr;
}

Pairing pair_rigs(const Setup& setup, const ClipTraits& traits) {
  const std::vector<Node>& ours = setup.target.skeleton.nodes;
  Pairing pairing;
  pairing.drives.resize(ours.size());
  pairing.same_skeleton = std::ranges::equal(
      ours, setup.source.skeleton.nodes,
      [](const Node& a, const Node& b) { return a.parent == b.parent && a.name == b.name; });
  std::vector<int> namesakes(ours.size(), kNoNode);
  if (setup.settings.same_names) {
    namesakes = find_namesakes(setup.target.skeleton, setup.source.skeleton);
  }
  pairing.drives[setup.target.mapping.node(Slot::Hips)].shares = {
      {setup.source.mapping.node(Slot::Hips)}};
  pair_namesakes(pairing, setup, namesakes,
                 pair_chains(pairing, setup, namesakes, traits.idle_fingers));
  pair_stretches(pairing, setup.target, traits.stretches);
  pair_roots(pairing, setup);
  for (const Follower& follower : setup.target.mapping.followers) {
    if (follower.snaps) pairing.drives[follower.node] = {};
  }
  for (const PropPin& pin : setup.settings.props) {
    pairing.props.push_back(find_joint(setup.target.skeleton, pin.target, "a prop's target"));
    pairing.drives[pairing.props.back()] = {
        .shares = {{find_joint(setup.source.skeleton, pin.source, "a prop's source")}},
        .translation = TranslationMode::Absolute};
  }
  return pairing;
}

}  // namespace understudy
