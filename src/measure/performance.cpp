#include "measure/performance.h"

#include <algorithm>

#include "core/clip_check.h"
#include "core/math.h"
#include "core/slots.h"
#include "measure/bones.h"
#include "rig/anatomy.h"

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
  return plausible ? 0.0F : lowest - (0.03F * rig.size);
}

}  // namespace

Performance::Performance(const Asset& asset, const Rig& rig, const Clip& clip)
    : asset_(&asset),
      rig_(&rig.data()),
      clip_(&clip),
      timing_{0.0, clip.rate, clip.frame_count},
      floor_(floor_level(*rig_, !asset.skins.empty())),
      standing_(at_human_size(rig_->reference, kNoTurn)) {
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

Pose Performance::pose(int frame) const { return at_human_size(stage_pose(frame), heading_); }

Pose Performance::stage_pose(int frame) const {
  const double exact = exact_frame(frame);
  const int before = static_cast<int>(exact + 1e-3);
  Pose world = rig_->stage_pose(*clip_, before);
  if (const auto share = static_cast<float>(exact - before); share > 1e-3F) {
    const Pose after = rig_->stage_pose(*clip_, before + 1);
    for (std::size_t node = 0; node < world.size(); ++node) {
      world[node].translation = glm::mix(world[node].translation, after[node].translation, share);
      world[node].rotation = glm::slerp(world[node].rotation, after[node].rotation, share);
    }
  }
  return world;
}

Pose Performance::at_human_size(Pose world, const glm::quat& turn) const {
  const float scale = kHumanLeg / rig_->size;
  for (Transform& node : world) {
    node.translation = turn * (scale * (node.translation - floor_ * kUp));
    node.rotation = turn * node.rotation;
    node.scale *= scale;
  }
  return world;
}

void Performance::trace() {
  places_.clear();
  hips_.clear();
  places_.reserve(standing_.size() * frame_count());
  for (const Limbs limb : {Limbs::Arms, Limbs::Legs}) {
    for (const Side side : kSides) {
      const std::vector<int> joints = limb_joints(mapping(), limb, side);
      if (!joints.empty()) turns_[joints.back()].clear();
    }
  }
  const glm::mat3 to_human = glm::mat3_cast(heading_) * (kHumanLeg / rig_->size);
  const glm::vec3 origin = floor_ * kUp;
  for (int frame = 0; frame < frame_count(); ++frame) {
    const Pose world = stage_pose(frame);
    for (const Transform& node : world) places_.push_back(to_human * (node.translation - origin));
    hips_.push_back(to_human * (hip_centre(mapping(), world) - origin));
    for (auto& [node, turns] : turns_) {
      turns.push_back(heading_ * world[node].rotation * glm::conjugate(standing_[node].rotation));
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
