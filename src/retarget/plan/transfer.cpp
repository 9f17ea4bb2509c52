#include "retarget/plan/transfer.h"

#include "retarget/plan/layout.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

std::vector<bool> with_hips(const RigData& rig, std::vector<bool> nodes) {
  const Rows rows(rig, nodes);
  for (const int joint : rows.hip_joints()) nodes[joint] = true;
  nodes[rig.mapping.node(Slot::Hips)] = true;
  return nodes;
}

int bone_end(const Mapping& mapping, int joint) {
  for (const Limb& limb : find_limbs(mapping)) {
    if (joint == limb.upper) return limb.lower;
    if (joint == limb.lower) return limb.end;
  }
  return kNoNode;
}

bool goes_by_parent(const Setup& setup, const Drive& drive, int node) {
  return !drive.shares.empty() && (drive.relative || drive.translation != TranslationMode::None) &&
         setup.target.tree.parent(node) != kNoNode &&
         setup.source.tree.parent(drive.main_source()) != kNoNode;
}

std::vector<bool> with_drivers(const Setup& setup, const Pairing& pairing, const Rows& rows,
                               std::vector<bool> nodes) {
  for (const int node : rows.nodes()) {
    if (const auto& stretch = pairing.drives[node].stretch)
      nodes[stretch->from] = nodes[stretch->to] = true;
    for (const Share& share : pairing.drives[node].shares) {
      for (const int joint : {share.source, setup.source.tree.parent(share.source),
                              bone_end(setup.source.mapping, share.source)}) {
        if (joint != kNoNode) nodes[joint] = true;
      }
    }
  }
  for (const RootPair& root : pairing.roots) {
    if (root.source != kNoNode) nodes[root.source] = true;
  }
  return with_hips(setup.source, std::move(nodes));
}

Transfer::Term term_of(const Setup& setup, const Pairing& pairing, const Rows& theirs,
                       const Share& share, int node) {
  Transfer::Term term{theirs.of(share.source), share.weight,
                      drive_factor(setup, pairing, share.source, node)};
  if (follows_bone(setup, pairing, share.source)) {
    const Pose& aligned = setup.source.aligned;
    const int end = bone_end(setup.source.mapping, share.source);
    term.bone_end = theirs.of(end);
    term.bone = BodyPoint::at(aligned, share.source, aligned[end].translation).offset;
  }
  return term;
}

Transfer::Across across_of(const Setup& setup, const Rows& theirs, const Drive& drive, int node) {
  const int joint = drive.main_source();
  const int parent = setup.source.tree.parent(joint);
  return {theirs.of(parent),
          theirs.of(joint),
          glm::conjugate(setup.target.aligned[setup.target.tree.parent(node)].rotation),
          glm::conjugate(setup.source.aligned[parent].rotation),
          offset_between(setup.source.aligned, parent, joint),
          drive.relative,
          drive.translation};
}

}  // namespace

Posing::Posing(const RigData& rig, std::vector<bool> wanted) : to_model(rig.to_model) {
  const std::vector<Node>& nodes = rig.skeleton.nodes;
  for (int node = rig.skeleton.size() - 1; node >= 0; --node) {
    if (wanted[node] && nodes[node].parent != kNoNode) wanted[nodes[node].parent] = true;
  }
  rows = Rows(rig, wanted);
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    if (!wanted[node]) continue;
    steps.push_back({node, rows.of(node), rows.of(nodes[node].parent), nodes[node].rest});
  }
}

Seat::Seat(const RigData& rig, const Pose& rest, int node, int parent_row)
    : parent(parent_row), offset(rest[node].translation), rotation(rest[node].rotation) {
  if (parent == kNoRow) return;
  const glm::vec3& scale = rig.aligned[rig.tree.parent(node)].scale;
  offset *= scale;
  rotation = through_mirrors(rotation, scale);
}

Transfer::Transfer(const Setup& setup, const Pairing& pairing, const Pose& rest,
                   std::vector<bool> wanted, std::vector<bool> also)
    : rows(setup.target, with_ancestors(setup.target, with_hips(setup.target, std::move(wanted)))),
      source(setup.source, with_drivers(setup, pairing, rows, std::move(also))),
      hips_unalign(glm::conjugate(setup.target.aligned[rows.hips()].rotation)),
      hips_offset(setup.settings.hips.offset / setup.target.true_scale),
      absolute_scale(setup.source.true_scale / setup.target.true_scale) {
  const RigData& target = setup.target;
  for (const int node : rows.nodes()) {
    const Drive& drive = pairing.drives[node];
    Step step{.seat = {target, rest, node, rows.of(target.tree.parent(node))},
              .weight = drive.weight};
    for (const Share& share : drive.shares) {
      step.terms.push_back(term_of(setup, pairing, source.rows, share, node));
    }
    if (drive.stretch) {
      step.stretch = {source.rows.of(drive.stretch->from), source.rows.of(drive.stretch->to),
                      drive.stretch->length};
    }
    if (goes_by_parent(setup, drive, node)) {
      step.across = across_of(setup, source.rows, drive, node);
    }
    const auto root = std::ranges::find(pairing.roots, node, &RootPair::target);
    if (root != pairing.roots.end() && root->source != kNoNode) {
      const Transform& theirs = setup.source.aligned[root->source];
      // A root that tips would tip the character in an engine.
      step.root = {source.rows.of(root->source), theirs.translation,
                   glm::conjugate(theirs.rotation), target.aligned[node], pairing.same_skeleton};
    }
    steps.push_back(std::move(step));
  }
}

}  // namespace understudy
