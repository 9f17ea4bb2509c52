
#include <algorithm>

#include "edit/edits.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

constexpr float kHumanLegMillimetres = 850.0F;
constexpr float kSkinMillimetres = 50.0F;
constexpr float kPlantedShare = 0.1F;
/// The share of the error that is left to the writers: see Track::key_slack.
constexpr float kWriterShare = 0.3F;
/// Between keys further apart, a player that blends rotations linearly would leave the arc.
constexpr float kWidestArc = 12.0F * kDegree;

template <typename Value>
bool varies(const std::vector<Value>& values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
}

/// Goes parents first, so that each track is judged under its ancestors as they were reduced.
class KeyReducer {
 public:
  KeyReducer(const RigData& rig, float millimetres, Clip& clip)
      : rig_(rig),
        clip_(clip),
        skin_(kSkinMillimetres * rig.size / kHumanLegMillimetres),
        exact_(model_poses(rig, clip)),
        reduced_(exact_),
        below_(clip.tracks.size()),
        levels_(clip.tracks.size()),
        allowed_(clip.tracks.size(),
                 std::vector(exact_.size(), millimetres * rig.size / kHumanLegMillimetres)) {
    for (int node = 0; node < rig.skeleton.size(); ++node) {
      for (int above = node; above != kNoNode; above = rig.skeleton.nodes[above].parent) {
        below_[above].push_back(node);
        const Track& track = clip.tracks[above];
        if (varies(track.rotations) || varies(track.translations)) levels_[node] += 1.0F;
      }
    }
  }

  /// Holds `end` and all that it carries more tightly in `frames`.
  void plant(int end, const Span& frames, float millimetres) {
    const float tight = kPlantedShare * millimetres * rig_.size / kHumanLegMillimetres;
    for (const int node : rig_.tree.branch(end)) {
      std::fill(allowed_[node].begin() + std::max(frames.first - 1, 0),
                allowed_[node].begin() + std::min(frames.last + 2, clip_.frame_count), tight);
    }
  }

  void run() {
    for (int node = 0; node < rig_.skeleton.size(); ++node) {
      if (!clip_.tracks[node].empty() && !varies(clip_.tracks[node].scales)) reduce(node);
      for (int frame = 0; frame < clip_.frame_count; ++frame) {
        reduced_[frame][node] = in_world(node, frame, local_at(node, frame));
      }
    }
  }

 private:
  [[nodiscard]] Transform local_at(int node, int frame) const {
    const Track& track = clip_.tracks[node];
    const Transform& rest = rig_.skeleton.nodes[node].rest;
    return {track.translations.empty() ? rest.translation : track.translations[frame],
            track.rotations.empty() ? rest.rotation : track.rotations[frame],
            track.scales.empty() ? rest.scale : track.scales[frame]};
  }

  [[nodiscard]] Transform between(int node, const Span& keys, int frame) const {
    const Transform from = local_at(node, keys.first);
    const Transform to = local_at(node, keys.last);
    const float share =
        static_cast<float>(frame - keys.first) / static_cast<float>(keys.size() - 1);
    return {from.translation + (to.translation - from.translation) * share,
            from.rotation == to.rotation
                ? from.rotation
                : glm::normalize(glm::slerp(from.rotation, to.rotation, share)),
            from.scale};
  }

  [[nodiscard]] Transform in_world(int node, int frame, const Transform& local) const {
    const int parent = rig_.skeleton.nodes[node].parent;
    return compose(
        parent == kNoNode ? Transform{.rotation = rig_.to_model} : reduced_[frame][parent], local);
  }

  /// The worst error at or below `node`, over what it may have. Each level of moving joints gets a
  /// like share, so that some is left for those further down.
  [[nodiscard]] float strain(int node, int frame, const Transform& local) const {
    const Transform world = in_world(node, frame, local);
    const Transform& exact = exact_[frame][node];
    const glm::quat rotation = glm::normalize(world.rotation * glm::conjugate(exact.rotation));
    const float on_skin = 2.0F * skin_ * glm::length(glm::vec3(rotation.x, rotation.y, rotation.z));
    float worst = 0.0F;
    for (const int other : below_[node]) {
      const glm::vec3 arm = offset_between(exact_[frame], node, other);
      const float error = glm::length(world.translation - exact.translation + rotation * arm - arm);
      worst = std::max(worst, (error + on_skin) * levels_[other] / allowed_[other][frame]);
    }
    return worst / (levels_[node] * (1.0F - kWriterShare));
  }

  /// The frame between two keys that must be a key too, if there is one.
  [[nodiscard]] std::optional<int> needed_key(int node, const Span& keys) const {
    std::optional<int> needed;
    if (keys.size() < 3) return needed;
    float worst = 1.0F;
    for (int frame = keys.first + 1; frame < keys.last; ++frame) {
      const float found = strain(node, frame, between(node, keys, frame));
      if (found <= worst) continue;
      worst = found;
      needed = frame;
    }
    const float arc =
        angle_between(local_at(node, keys.first).rotation, local_at(node, keys.last).rotation);
    return needed || arc < kWidestArc ? needed : keys.first + (keys.size() / 2);
  }

  [[nodiscard]] float slack(int node) const {
    float least = INFINITY;
    for (const int other : below_[node]) {
      for (int frame = 0; frame < clip_.frame_count; ++frame) {
        const float reach = glm::length(offset_between(exact_[frame], node, other)) + skin_;
        least = std::min(least, allowed_[other][frame] / (levels_[other] * reach));
      }
    }
    return kWriterShare * least;
  }

  void reduce(int node) {
    Track& track = clip_.tracks[node];
    const int last = clip_.frame_count - 1;
    track.keys = {0, last};
    if (!varies(track.rotations) && !varies(track.translations)) return;
    track.key_slack = slack(node);
    for (std::vector<Span> open{{0, last}}; !open.empty();) {
      const Span keys = open.back();
      open.pop_back();
      if (const std::optional<int> key = needed_key(node, keys)) {
        track.keys.push_back(*key);
        open.insert(open.end(), {{keys.first, *key}, {*key, keys.last}});
        continue;
      }
      for (int frame = keys.first + 1; frame < keys.last; ++frame) {
        const Transform local = between(node, keys, frame);
        if (!track.translations.empty()) track.translations[frame] = local.translation;
        if (!track.rotations.empty()) track.rotations[frame] = local.rotation;
      }
    }
    std::ranges::sort(track.keys);
  }

  const RigData& rig_;
  Clip& clip_;
  float skin_;
  std::vector<Pose> exact_;
  std::vector<Pose> reduced_;
  std::vector<std::vector<int>> below_;  ///< Per node: itself and its descendants.
  std::vector<float> levels_;            ///< Per node: how many moving tracks affect its position.
  std::vector<std::vector<float>> allowed_;  ///< Per node and frame, in the target's metres.
};

}  // namespace

void reduce_keys(const Setup& setup, const Pairing& pairing, std::span<const Contact> contacts,
                 Clip& clip) {
  if (clip.frame_count < 3) return;
  const RigData& rig = setup.target;
  KeyReducer reducer(rig, setup.settings.key_error, clip);
  for (const Contact& contact : contacts) {
    for (const auto& [ours, theirs] : pairing.chains) {
      if (theirs == nullptr || theirs->name != contact.limb) continue;
      const int end =
          ours->role == ChainRole::Leg ? foot_of(rig.mapping, *ours) : ours->joints.back();
      reducer.plant(end, {contact.first, contact.last}, setup.settings.key_error);
    }
  }
  reducer.run();
}

}  // namespace understudy
