#include "check/metrics/performance.h"

#include <algorithm>
#include <numeric>

#include "base/slots.h"
#include "check/metrics/bones.h"
#include "math/math.h"
#include "rig/anatomy.h"
#include "rig/rig_data.h"

namespace understudy::measure {
namespace {

/// 0, unless the body was modelled, or captured, with its soles at some other height.
float floor_level(const RigData& rig, bool has_skin) {
  float lowest = rig.reference[rig.mapping.node(Slot::Hips)].translation.y;
  if (!feet_centre(rig.mapping, rig.reference)) return std::min(0.0F, lowest - rig.size);
  for (const Chain& chain : rig.mapping.chains) {
    if (chain.role != ChainRole::Leg) continue;
    lowest = std::min(lowest, rig.reference[chain.joints.back()].translation.y);
  }
  // Only skin can bridge a long way from the last joint to the floor.
  const bool has_toes = rig.mapping.node(Slot::LeftToes) != kNoNode;
  const float bare = has_toes ? 0.1F : 0.2F;
  const bool plausible = lowest > -0.05F * rig.size && lowest < (has_skin ? 0.5F : bare) * rig.size;
  if (plausible) return 0.0F;
  return rig.shape.from_mesh ? rig.shape.floor : lowest - (0.03F * rig.size);
}

/// `nodes`, those that hip_centre reads, and the ancestors of all these, in the skeleton's order.
std::vector<int> nodes_to_pose(const RigData& rig, const std::vector<int>& nodes) {
  std::vector<bool> needed(rig.skeleton.nodes.size());
  const auto need = [&](int node) {
    for (; node != kNoNode && !needed[node]; node = rig.skeleton.nodes[node].parent) {
      needed[node] = true;
    }
  };
  std::ranges::for_each(nodes, need);
  need(rig.mapping.node(Slot::Hips));
  for (const Chain& chain : rig.mapping.chains) {
    if (chain.role == ChainRole::Leg) need(chain.joints.front());
  }
  std::vector<int> ordered;
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    if (needed[node]) ordered.push_back(node);
  }
  return ordered;
}

}  // namespace

Performance::Performance(const Asset& asset, const Rig& rig, const Clip& clip,
                         std::span<const Transform> travel)
    : asset_(&asset),
      rig_(&RigData::of(rig)),
      clip_(&clip),
      travel_(travel),
      timing_{0.0, clip.rate, clip.frame_count},
      floor_(floor_level(*rig_, !asset.skins.empty())),
      standing_(at_human_size(rig_->reference, kIdentity)),
      standing_hips_(hip_centre(rig_->mapping, standing_).y) {
  check_clip(clip, rig_->skeleton);
  trace();
}

Performance Performance::retimed(const Timing& timing, float heading) const {
  Performance other = *this;
  other.timing_ = timing;
  other.heading_ = glm::angleAxis(heading, kUp);
  other.trace();
  return other;
}

double Performance::exact_frame(int frame) const {
  const double exact = timing_.first_frame + (rate().seconds_at(frame) * clip_->rate.per_second());
  return std::min(exact, clip_->frame_count - 1.0);
}

int Performance::clip_frame(int frame) const {
  return static_cast<int>(std::lround(exact_frame(frame)));
}

int Performance::step() const {
  return std::max(1, static_cast<int>(std::lround(rate().per_second() / 30.0)));
}

float Performance::step_seconds() const { return static_cast<float>(rate().seconds_at(step())); }

Pose Performance::pose(int frame) const {
  std::vector<int> nodes(standing_.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  Pose world(nodes.size());
  pose_at(nodes, frame, world);
  return at_human_size(std::move(world), heading_);
}

void Performance::pose_on_key(std::span<const int> nodes, int clip_frame, Pose& world) const {
  Transform model{.rotation = rig_->to_model};
  if (!travel_.empty()) model = compose(model, travel_[clip_frame]);
  for (const int index : nodes) {
    const Node& node = rig_->skeleton.nodes[index];
    const Track& track = clip_->tracks[index];
    Transform local = node.rest;
    if (!track.translations.empty()) local.translation = track.translations[clip_frame];
    if (!track.rotations.empty()) local.rotation = track.rotations[clip_frame];
    if (!track.scales.empty()) local.scale = track.scales[clip_frame];
    world[index] = compose(node.parent == kNoNode ? model : world[node.parent], local);
  }
}

void Performance::pose_at(std::span<const int> nodes, int frame, Pose& world) const {
  const double exact = exact_frame(frame);
  const int before = static_cast<int>(exact + 1e-3);
  pose_on_key(nodes, before, world);
  const auto share = static_cast<float>(exact - before);
  if (share <= 1e-3F) return;
  Pose after(world.size());
  pose_on_key(nodes, before + 1, after);
  for (const int node : nodes) {
    world[node].translation = glm::mix(world[node].translation, after[node].translation, share);
    world[node].rotation = glm::slerp(world[node].rotation, after[node].rotation, share);
  }
}

Pose Performance::at_human_size(Pose world, const glm::quat& rotation) const {
  const float scale = kHumanLeg / rig_->size;
  for (Transform& node : world) {
    node.translation = rotation * (scale * (node.translation - floor_ * kUp));
    node.rotation = rotation * node.rotation;
    node.scale *= scale;
  }
  return world;
}

void Performance::trace() {
  std::vector<int> kept;
  for (const Side side : kSides) {
    if (const int toe = toe_of(mapping(), side); toe != kNoNode) kept.push_back(toe);
    for (const Limbs limb : {Limbs::Arms, Limbs::Legs}) {
      const std::vector<int> joints = limb_joints(mapping(), limb, side);
      kept.insert(kept.end(), joints.begin(), joints.end());
      if (!joints.empty()) deltas_[joints.back()].resize(frame_count());
    }
  }
  paths_.resize(standing_.size());
  for (const int node : kept) paths_[node].resize(frame_count());
  hips_.resize(frame_count());

  const std::vector<int> nodes = nodes_to_pose(*rig_, kept);
  const glm::mat3 to_human = glm::mat3_cast(heading_) * (kHumanLeg / rig_->size);
  const glm::vec3 origin = floor_ * kUp;
  Pose world(standing_.size());
  for (int frame = 0; frame < frame_count(); ++frame) {
    pose_at(nodes, frame, world);
    for (const int node : kept) paths_[node][frame] = to_human * (world[node].translation - origin);
    hips_[frame] = to_human * (hip_centre(mapping(), world) - origin);
    for (auto& [node, rotations] : deltas_) {
      rotations[frame] = heading_ * world[node].rotation * glm::conjugate(standing_[node].rotation);
    }
  }
}

std::vector<int> spread_over(int count, int most) {
  std::vector<int> chosen(std::min(count, most));
  const auto gaps = std::max<std::int64_t>(std::ssize(chosen) - 1, 1);
  for (std::int64_t i = 0; i < std::ssize(chosen); ++i) {
    chosen[i] = static_cast<int>(i * (count - 1) / gaps);
  }
  return chosen;
}

}  // namespace understudy::measure
