#include "retarget/plan/layout.h"

#include <algorithm>
#include <ranges>

#include "base/slots.h"
#include "retarget/solver/linkage.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

/// A hand that hangs at ease is curled, the more towards the little finger. One that was modelled
/// more closed, as around a grip, stays so.
void relax_finger(const RigData& rig, const Chain& finger, Pose& rest) {
  constexpr std::array kDegrees{16.0F, 24.0F, 14.0F};  // At each joint of the index finger.
  constexpr std::array kShares{0.0F, 1.0F, 1.2F, 1.4F, 1.6F};
  if (!find_arm(rig.mapping, finger.side)) return;
  const glm::vec3 axis = finger.side == Side::Left ? -kForward : kForward;
  std::vector<std::pair<int, glm::quat>> relaxed;
  float modelled = 0.0F;
  float wanted = 0.0F;
  for (int slot = 0; slot < kFingerCount * kFingerJointCount; ++slot) {
    const int joint = rig.mapping.node(finger_slot(finger.side, 0, slot));
    if (std::ranges::count(finger.joints, joint) == 0 || slot < kFingerJointCount) continue;
    const float curl =
        kShares[slot / kFingerJointCount] * kDegrees[slot % kFingerJointCount] * kDegree;
    const Transform& parent = rig.aligned[rig.tree.parent(joint)];
    const Transform& straight = rig.aligned[joint];
    relaxed.emplace_back(
        joint,
        relative_to(parent, rotated_about(straight, {}, glm::angleAxis(curl, axis))).rotation);
    modelled += angle_between(rest[joint].rotation, relative_to(parent, straight).rotation);
    wanted += curl;
  }
  if (modelled > wanted) return;
  for (const auto& [joint, rotation] : relaxed) rest[joint].rotation = rotation;
}

Pose rest_on_parents(const RigData& rig, const Pairing& pairing) {
  Pose rest = rig.tree.to_relative(rig.aligned);
  // A limb or finger that nothing drives looks best as it was modelled, not stiff in a T.
  const Pose modelled = rig.tree.to_relative(rig.reference);
  for (const Chain& chain : rig.mapping.chains) {
    const ChainRole role = chain.role;
    if (role != ChainRole::Arm && role != ChainRole::Leg && role != ChainRole::Finger) continue;
    for (const int joint : chain.joints) rest[joint] = modelled[joint];
  }
  for (const Chain* finger : pairing.relaxed) relax_finger(rig, *finger, rest);
  // Joints such as Unreal's ik_foot_l sit on their leaders.
  for (const auto& [node, leader, snaps] : rig.mapping.followers) {
    if (snaps && rig.tree.parent(node) == leader && pairing.drives[node].shares.empty()) {
      rest[node] = {.scale = rest[node].scale};
    }
  }
  return rest;
}

/// The source joint whose rotation `node` simply copies, or kNoNode.
int copied_joint(const Setup& setup, const Pairing& pairing, int node) {
  const Drive& drive = pairing.drives[node];
  if (drive.shares.size() != 1 || drive.relative || drive.weight < 1.0F) return kNoNode;
  return follows_bone(setup, pairing, drive.main_source()) ? kNoNode : drive.main_source();
}

/// Where a joint and its parent copy a source joint and its parent, the world drops out.
std::optional<DirectJoint> as_direct(const Setup& setup, const Pairing& pairing, const Pose& rest,
                                     int node) {
  const auto& [source, target, settings] = setup;
  const int theirs = copied_joint(setup, pairing, node);
  if (theirs == kNoNode || pairing.drives[node].translation != TranslationMode::None) return {};
  const int parent = target.skeleton.nodes[node].parent;
  glm::quat between = kIdentity;
  int driven = parent;
  while (driven != kNoNode && pairing.drives[driven].shares.empty()) {
    const int body_parent = target.tree.parent(driven);
    if (body_parent == kNoNode ||
        std::ranges::count(pairing.roots, driven, &RootPair::target) > 0) {
      return {};
    }
    between = through_mirrors(rest[driven].rotation, target.aligned[body_parent].scale) * between;
    driven = body_parent;
  }
  const int their_parent = source.skeleton.nodes[theirs].parent;
  if (driven == kNoNode || their_parent == kNoNode ||
      copied_joint(setup, pairing, driven) != their_parent) {
    return {};
  }
  const glm::quat before =
      glm::conjugate(drive_factor(setup, pairing, their_parent, driven) * between);
  DirectJoint joint{node, theirs};
  for (int part = 0; part < 4; ++part) {
    const glm::vec4 unit = glm::mat4(1.0F)[part];
    const glm::quat local =
        through_mirrors({unit.w, glm::vec3(unit)}, source.aligned[their_parent].scale);
    joint.map[part] = through_mirrors(before * local * drive_factor(setup, pairing, theirs, node),
                                      target.aligned[parent].scale);
  }
  return joint;
}

/// `nodes` with all that their world and local transforms depend on.
std::vector<bool> with_all_above(const RigData& rig, std::vector<bool> nodes) {
  std::vector<int> waiting;
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    if (nodes[node]) waiting.push_back(node);
  }
  while (!waiting.empty()) {
    const int node = waiting.back();
    waiting.pop_back();
    for (const int above : {rig.tree.parent(node), rig.skeleton.nodes[node].parent}) {
      if (above == kNoNode || nodes[above]) continue;
      nodes[above] = true;
      waiting.push_back(above);
    }
  }
  return nodes;
}

}  // namespace

std::vector<bool> body_nodes(const RigData& rig) {
  std::vector<bool> nodes(rig.skeleton.nodes.size());
  const auto add = [&](std::initializer_list<int> some) {
    for (const int node : some) {
      if (node != kNoNode) nodes[node] = true;
    }
  };
  add({rig.mapping.root});
  for (int slot = 0; slot < kBodySlotCount; ++slot) add({rig.mapping.slots[slot].node});
  for (const Chain& chain : rig.mapping.chains) {
    if (chain.role == ChainRole::Finger || chain.role == ChainRole::Other) continue;
    for (const int joint : chain.joints) add({joint, chain.base});
  }
  for (const Foot& foot : rig.shape.feet) add({foot.heel.node, foot.ball.node, foot.tip.node});
  return nodes;
}

std::vector<bool> hand_nodes(const RigData& rig) {
  std::vector<bool> nodes(rig.skeleton.nodes.size());
  for (const ArmShape& arm : rig.shape.arms) {
    for (const Probe& probe : arm.probes) nodes[probe.centre.node] = nodes[arm.palm.node] = true;
  }
  return nodes;
}

std::vector<bool> with_ancestors(const RigData& rig, std::vector<bool> nodes) {
  for (const int node : std::views::reverse(rig.tree.order())) {
    if (nodes[node] && rig.tree.parent(node) != kNoNode) nodes[rig.tree.parent(node)] = true;
  }
  return nodes;
}

bool follows_bone(const Setup& setup, const Pairing& pairing, int source) {
  return !pairing.same_skeleton &&
         std::ranges::any_of(find_limbs(setup.source.mapping), [&](const Limb& limb) {
           return source == limb.upper || source == limb.lower;
         });
}

glm::quat drive_factor(const Setup& setup, const Pairing& pairing, int source, int node) {
  return glm::conjugate(setup.source.aligned[source].rotation) * pairing.drives[node].correction *
         setup.target.aligned[node].rotation;
}

Layout lay_out(const Setup& setup, const Pairing& pairing) {
  const RigData& rig = setup.target;
  Layout layout{.rest = rest_on_parents(rig, pairing), .stored = solved_nodes(setup, pairing)};
  for (const RootPair& root : pairing.roots) layout.stored[root.target] = true;

  std::vector<bool> in_world = layout.stored;
  for (const TwistJoint& twist : rig.mapping.twists) in_world[twist.node] = true;
  for (const Follower& follower : rig.mapping.followers) in_world[follower.node] = true;
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    const auto direct = as_direct(setup, pairing, layout.rest, node);
    if (direct) layout.direct.push_back(*direct);
    const bool detached = rig.tree.parent(node) != rig.skeleton.nodes[node].parent;
    if (detached || (!direct && !pairing.drives[node].shares.empty())) in_world[node] = true;
  }
  in_world = with_all_above(rig, in_world);
  std::erase_if(layout.direct, [&](const DirectJoint& joint) { return in_world[joint.node]; });

  for (int node = 0; node < rig.skeleton.size(); ++node) {
    if (in_world[node] && !pairing.drives[node].shares.empty()) layout.stored[node] = true;
  }
  layout.stored = with_ancestors(rig, layout.stored);
  for (const int node : rig.tree.order()) {
    if (in_world[node] && !layout.stored[node]) layout.late.push_back(node);
  }
  return layout;
}

}  // namespace understudy
