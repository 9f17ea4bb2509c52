#include "retarget/solver/linkage.h"

#include "base/slots.h"
#include "retarget/plan/layout.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"

namespace understudy {

namespace {

/// An animal's leg with more inner joints bends at its first ones.
constexpr std::size_t kMostLegHinges = 4;

bool is_driven(const Pairing& pairing, int node) {
  return !pairing.drives[node].shares.empty() && pairing.drives[node].weight > 0.0F;
}

}  // namespace

Linkage::Linkage(const Setup& setup, const Pairing& pairing)
    : link_of_(setup.target.skeleton.nodes.size(), kNoLink) {
  const RigData& rig = setup.target;
  add_block(weights::kTravel);
  // Hips on short legs must not sway further than those can step.
  stiffness_[kShiftBlock] *= rig.shape.bulk / rig.size;
  stiffness_[kShiftBlock].y = weights::kRise.pose;
  seconds_[kShiftBlock].y = weights::kRise.seconds;
  add_trunk(rig);
  for (const Foot& foot : rig.shape.feet) {
    const Chain& chain = rig.mapping.chains[foot.chain];
    add_leg(rig, foot,
            setup.settings.foot_ik[chain.side] > 0.0F && is_driven(pairing, foot.bones.front()));
  }
  for (const Side side : kSides) {
    const Chain* arm = find_chain(rig.mapping, ChainRole::Arm, side);
    if (arm != nullptr && is_driven(pairing, arm->joints.front())) add_arm(rig, *arm);
  }
  for (const int joint : loose_joints(setup, pairing)) {
    if (link_of_[joint] != kNoLink) add_link(rig, joint, add_block(weights::kLoose), true);
  }
}

int Linkage::add_block(const weights::Stiffness& ball) {
  if (block_count() == kMostBlocks) return kNoBlock;
  stiffness_.emplace_back(ball.pose);
  seconds_.emplace_back(ball.seconds);
  ranges_.emplace_back(ball.range);
  return block_count() - 1;
}

Link& Linkage::add_link(const RigData& rig, int node, int block, bool turns_with_parent) {
  const int parent = link_of_[node];
  for (const int below : rig.tree.branch(node)) {
    if (link_of_[below] == parent) link_of_[below] = static_cast<int>(links_.size());
  }
  return links_.emplace_back(Link{node, parent, turns_with_parent ? parent : kNoLink, block});
}

void Linkage::add_hinge(const RigData& rig, int node, const glm::vec3& axis,
                        const weights::Stiffness& stiffness) {
  const Link above = links_[link_of_[node]];
  const int block = above.is_hinge ? add_block(stiffness) : above.block;
  Link& link = add_link(rig, node, block, true);
  if (block == kNoBlock) return;
  link.is_hinge = true;
  link.hinge = glm::conjugate(rig.aligned[above.node].rotation) * axis;
  stiffness_[block].w = stiffness.pose;
  seconds_[block].w = stiffness.seconds;
  ranges_[block].w = stiffness.range;
}

void Linkage::add_trunk(const RigData& rig) {
  constexpr std::size_t kMostLinks = 3;  // In the spine, and in the neck.
  add_link(rig, rig.mapping.node(Slot::Hips), add_block(weights::kPelvis), false);
  for (const ChainRole role : {ChainRole::Spine, ChainRole::Neck}) {
    const Chain* chain = find_chain(rig.mapping, role);
    std::vector<int> joints = chain != nullptr ? chain->joints : std::vector<int>();
    const int head = rig.mapping.node(Slot::Head);
    if (role == ChainRole::Neck && head != kNoNode && std::ranges::count(joints, head) == 0)
      joints.push_back(head);
    std::erase_if(joints, [&](int joint) { return link_of_[joint] == kNoLink; });
    if (joints.empty()) continue;
    const bool is_neck = role == ChainRole::Neck;
    const int block = add_block(is_neck ? weights::kNeck : weights::kSpine);
    const std::size_t count = std::min(joints.size(), kMostLinks);
    const int base = link_of_[joints.front()];
    for (std::size_t i = 0; i < count; ++i) {
      Link& link = add_link(rig, joints[i * joints.size() / count], block, false);
      link.share = static_cast<float>(i + 1) / static_cast<float>(count);
      if (is_neck) link.turns_with = base;
    }
  }
  for (Link& link : links_) link.in_trunk = true;
}

void Linkage::add_arm(const RigData& rig, const Chain& arm) {
  if (link_of_[arm.joints.front()] == kNoLink) return;
  const Chain* clavicle = find_chain(rig.mapping, ChainRole::Clavicle, arm.side);
  const int chest = link_of_[arm.joints.front()];
  if (clavicle != nullptr && link_of_[clavicle->joints.front()] == chest &&
      rig.tree.carries(clavicle->joints.front(), arm.joints.front())) {
    add_link(rig, clavicle->joints.front(), add_block(weights::kClavicle), true);
  }
  add_link(rig, arm.joints.front(), add_block(weights::kShoulder), false).turns_with = chest;
  const auto limb = find_arm(rig.mapping, arm.side);
  if (!limb || limb->upper != arm.joints.front()) return;
  add_hinge(rig, limb->lower, aligned_hinge(*limb), weights::kElbow);
  links_.back().next = limb->end;
  add_link(rig, limb->end, add_block(weights::kWrist), true);
}

void Linkage::add_leg(const RigData& rig, const Foot& foot, bool is_free) {
  const std::vector<int>& bones = foot.bones;
  if (link_of_[bones.front()] == kNoLink) return;
  add_link(rig, bones.front(), is_free ? add_block(weights::kHip) : kNoBlock, false);
  if (!is_free || !foot.has_ankle) return;
  for (std::size_t i = 1; i + 1 < bones.size() && i <= kMostLegHinges && foot.bends; ++i) {
    add_hinge(rig, bones[i], kLeft, weights::kKnee);
    if (foot.has_heel) links_.back().next = foot.ankle();
  }
  add_link(rig, foot.ankle(), add_block(weights::kAnkle), false);
  if (foot.toes != kNoNode) add_hinge(rig, foot.toes, kLeft, weights::kToes);
}

std::vector<int> loose_joints(const Setup& setup, const Pairing& pairing) {
  const RigData& rig = setup.target;
  std::vector<int> joints;
  if (setup.settings.fk || setup.settings.floor == 0.0F) return joints;
  const Chain* tail = find_chain(rig.mapping, ChainRole::Tail);
  if (tail != nullptr) joints.push_back(tail->joints.front());
  for (const Lump& lump : rig.shape.lumps) {
    if (lump.kind != Lump::Kind::Loose ||
        (tail != nullptr && rig.tree.carries(joints[0], lump.node)))
      continue;
    // Its lump is rigid, which a chain that somebody has animated is not.
    const auto moves = [&](int node) { return is_driven(pairing, node); };
    if (std::ranges::none_of(rig.tree.branch(lump.node), moves)) joints.push_back(lump.node);
  }
  return joints;
}

std::vector<bool> solved_nodes(const Setup& setup, const Pairing& pairing) {
  std::vector<bool> nodes = body_nodes(setup.target);
  for (const int joint : loose_joints(setup, pairing)) nodes[joint] = true;
  return nodes;
}

}  // namespace understudy
