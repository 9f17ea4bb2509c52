#include "retarget/plan/bake.h"

#include <algorithm>

#include "rig/pose/pose.h"

namespace understudy {
namespace {

struct Freedom {
  bool rotates = false;
  bool moves = false;
  bool keep_rotation = false;
  bool keep_translation = false;
};

/// Which local parts can change at all. The others are not worked back from world poses, where
/// rounding far from the origin would pass for motion.
std::vector<Freedom> freedoms(const RigData& rig, const Pairing& pairing) {
  std::vector<Freedom> free(rig.skeleton.nodes.size());
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    const Drive& drive = pairing.drives[node];
    const bool detached = rig.tree.parent(node) != rig.skeleton.nodes[node].parent;
    free[node] = {
        .rotates = detached || drive.stretch || !drive.shares.empty() || !rig.spec.poses.empty(),
        .moves = detached || drive.translation != TranslationMode::None || drive.stretch};
  }
  for (const Chain& chain : rig.mapping.chains) {
    for (const int joint : chain.joints) {
      free[joint].rotates = true;
      free[joint].keep_rotation = chain.role != ChainRole::Other && pairing.source_of(chain);
    }
  }
  for (const TwistJoint& twist : rig.mapping.twists) free[twist.node].rotates = true;
  for (const Follower& follower : rig.mapping.followers) {
    if (follower.snaps) free[follower.node] = {true, true, true, true};
  }
  for (const RootPair& root : pairing.roots) free[root.target] = {true, true, true, true};
  free[rig.mapping.node(Slot::Hips)] = {true, true, true, true};
  return free;
}

/// `rows` has one per node, or kNoRow.
Bake::Roll roll_of(const RigData& rig, const Pairing& pairing, const std::vector<int>& rows,
                   const TwistSegment& segment, const TwistSegment::Joint& joint) {
  const glm::quat undo = glm::conjugate(rig.aligned[segment.joint].rotation);
  const glm::quat& aligned = rig.aligned[joint.node].rotation;
  Bake::Roll roll{rows[joint.node], joint.fraction, undo * aligned,
                  undo * glm::quat(0.0F, segment.axis) * aligned};
  const std::span<const int> branch = rig.tree.branch(joint.node);
  for (std::size_t i = 1; i < branch.size(); ++i) {
    // The next joint and a pinned prop have been placed already.
    if (branch[i] == segment.after || std::ranges::count(pairing.props, branch[i]) > 0) {
      i += rig.tree.branch(branch[i]).size() - 1;
    } else if (rows[branch[i]] != kNoRow) {
      roll.carried.push_back(rows[branch[i]]);
    }
  }
  return roll;
}

/// A twist joint beside its limb is given a rotation outright, and nothing asks for its position.
void skip_loose_twist_joints(Bake& bake, int stored_rows) {
  std::vector<bool> loose(bake.row_count);
  for (std::size_t i = 0; i < bake.rolls.size(); ++i) {
    const auto twist_joints =
        std::span(bake.rolls[i]).subspan(bake.twist.segments[i].next_gauge ? 1 : 0);
    // With a driven one among them, the source may have its own way with them all.
    const bool undriven = std::ranges::all_of(
        twist_joints, [&](const Bake::Roll& roll) { return roll.row >= stored_rows; });
    for (const Bake::Roll& roll : twist_joints) loose[roll.row] = undriven;
  }
  for (const Bake::Late& late : bake.late) {
    if (late.seat.parent != kNoRow) loose[late.seat.parent] = false;
  }
  for (const Bake::Output& output : bake.outputs) {
    if (output.moves) loose[output.row] = loose[output.parent] = false;
  }
  std::erase_if(bake.late, [&](const Bake::Late& late) { return loose[late.row]; });
  for (std::vector<Bake::Roll>& rolls : bake.rolls) {
    for (Bake::Roll& roll : rolls) std::erase_if(roll.carried, [&](int row) { return loose[row]; });
  }
}

}  // namespace

Bake::Bake(const Setup& setup, const Pairing& pairing, const Layout& layout, const Rows& stored)
    : row_count(stored.size()),
      twist(setup),
      twist_weight(setup.settings.twist),
      direct(layout.direct) {
  const RigData& rig = setup.target;
  const Transform model{.rotation = rig.to_model};
  const int model_row = row_count++;
  late.push_back({model_row});
  late[0].seat.rotation = rig.to_model;
  std::vector<int> rows(rig.skeleton.nodes.size(), kNoRow);
  for (const int node : stored.nodes()) rows[node] = stored.of(node);
  for (const int node : layout.late) {
    const int body_parent = rig.tree.parent(node);
    rows[node] = row_count++;
    late.push_back({rows[node],
                    {rig, layout.rest, node, body_parent == kNoNode ? kNoRow : rows[body_parent]}});
  }
  for (const TwistSegment& segment : twist.segments) {
    rolls.emplace_back();
    for (const TwistSegment::Joint& joint : segment.rolled) {
      rolls.back().push_back(roll_of(rig, pairing, rows, segment, joint));
    }
  }

  still = to_local(rig.skeleton, rotated(rig.reference, glm::conjugate(rig.to_model)));
  const std::vector<Freedom> free = freedoms(rig, pairing);
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    keeps_rotation.push_back(free[node].keep_rotation);
    keeps_translation.push_back(free[node].keep_translation);
    const int parent = rig.skeleton.nodes[node].parent;
    if (!free[node].rotates) continue;
    if (rows[node] == kNoRow) {
      const Transform& rest = layout.rest[node];
      still[node].rotation = (parent == kNoNode ? relative_to(model, rest) : rest).rotation;
      continue;
    }
    const glm::vec3 unscale =
        relative_to(parent == kNoNode ? model : rig.aligned[parent], {}).scale;
    outputs.push_back({node, rows[node], parent == kNoNode ? model_row : rows[parent], unscale,
                       std::min({unscale.x, unscale.y, unscale.z}) < 0.0F, free[node].moves});
  }
  for (const DirectJoint& joint : direct) {
    const glm::quat& theirs = setup.source.skeleton.nodes[joint.source].rest.rotation;
    const auto& [x, y, z, w] = joint.map;
    still[joint.node].rotation =
        glm::normalize(x * theirs.x + y * theirs.y + z * theirs.z + w * theirs.w);
  }
  skip_loose_twist_joints(*this, stored.size());
}

}  // namespace understudy
