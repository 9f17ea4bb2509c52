#include "retarget/bake.h"

#include <algorithm>

#include "rig/poses.h"

namespace understudy {
namespace {

struct Freedom {
  bool turns = false;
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
    const bool detached = rig.tree.carrier(node) != rig.skeleton.nodes[node].parent;
    free[node] = {.turns = detached || !drive.shares.empty() || !rig.spec.poses.empty(),
                  .moves = detached || drive.translation != TranslationMode::None};
  }
  for (const Chain& chain : rig.mapping.chains) {
    for (const int joint : chain.joints) {
      free[joint].turns = true;
      free[joint].keep_rotation = chain.role != ChainRole::Other && pairing.source_of(chain);
    }
  }
  for (const TwistJoint& twist : rig.mapping.twists) free[twist.node].turns = true;
  for (const Follower& follower : rig.mapping.followers) {
    if (follower.snaps) free[follower.node] = {true, true, true, true};
  }
  for (const RootPair& root : pairing.roots) free[root.target] = {true, true, true, true};
  free[rig.mapping.node(Slot::Hips)] = {true, true, true, true};
  return free;
}

template <typename Value, typename IsRest>
void drop_if_all(std::vector<Value>& values, const IsRest& is_rest) {
  if (std::ranges::all_of(values, is_rest)) values = {};
}

}  // namespace

void snap_followers(const RigData& rig, Motion& motion) {
  // In order, so that ik_hand_l is placed after its parent ik_hand_gun.
  for (const int node : rig.tree.order()) {
    const auto follower = std::ranges::find(rig.mapping.followers, node, &Follower::node);
    if (follower == rig.mapping.followers.end() || !follower->snaps) continue;
    for (Pose& world : motion.target) {
      const Transform leader = world[follower->leader];
      rig.tree.orient(world, node, leader.rotation);
      rig.tree.shift(world, node, leader.translation - world[node].translation);
    }
  }
}

std::vector<Track> bake_tracks(const RigData& rig, const Pairing& pairing, const Motion& motion) {
  const Transform stage{.rotation = rig.to_stage};
  const Pose standing =
      to_local(rig.skeleton, rotated(rig.reference, glm::conjugate(rig.to_stage)));
  const std::vector<Freedom> free = freedoms(rig, pairing);
  const auto frames = static_cast<std::size_t>(motion.frame_count());
  std::vector<Track> tracks(free.size());
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    const int parent = rig.skeleton.nodes[node].parent;
    Track& track = tracks[node];
    track.translations.assign(frames, standing[node].translation);
    track.rotations.assign(frames, standing[node].rotation);
    for (std::size_t frame = 0; frame < frames && free[node].turns; ++frame) {
      const Pose& world = motion.target[frame];
      const Transform local = relative_to(parent == kNoNode ? stage : world[parent], world[node]);
      track.rotations[frame] = local.rotation;
      if (free[node].moves) track.translations[frame] = local.translation;
    }

    const Transform& rest = rig.skeleton.nodes[node].rest;
    if (glm::dot(track.rotations[0], rest.rotation) < 0.0F) track.rotations[0] *= -1.0F;
    make_continuous(track.rotations);
    if (!free[node].keep_rotation) {
      drop_if_all(track.rotations, [&](const glm::quat& rotation) {
        return angle_between(rotation, rest.rotation) < 0.01F * kDegree;
      });
    }
    if (!free[node].keep_translation) {
      const glm::vec3 to_world = parent == kNoNode ? glm::vec3(1.0F) : rig.reference[parent].scale;
      drop_if_all(track.translations, [&](const glm::vec3& translation) {
        return glm::length(to_world * (translation - rest.translation)) < 1e-4F * rig.size;
      });
    }
    if (glm::distance(standing[node].scale, rest.scale) > 1e-3F * glm::length(rest.scale)) {
      track.scales.assign(frames, standing[node].scale);
    }
  }
  return tracks;
}

}  // namespace understudy
