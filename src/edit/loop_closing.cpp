#include <algorithm>

#include "edit/edits.h"
#include "edit/heading.h"
#include "retarget/scene/cycle.h"

namespace understudy {
namespace {

/// Long, so that a planted foot moves too slowly to lose its contact.
constexpr float kPoseSeconds = 1.0F;
constexpr float kVelocitySeconds = 0.2F;
/// Less yaw or travel in a cycle than these is sway, and would add up from loop to
/// loop.
constexpr float kLeastAngle = 15.0F * kDegree;
constexpr float kLeastTravel = 0.15F;  ///< In leg lengths.

struct Closing {
  float per_second = 0.0F;
  /// For all joints or none, since a capture's jitter often cancels out along a limb.
  bool evens_velocity = true;
};

template <typename Value>
void close_channel(std::vector<Value>& values, const Closing& closing) {
  const int last = static_cast<int>(values.size()) - 1;
  const auto reach = [&](float seconds) {
    return std::min(std::max(seconds * closing.per_second, 3.0F), static_cast<float>(last) / 2.0F);
  };
  const Value half_gap = (values[last] - values[0]) * 0.5F;
  for (int step = 0; static_cast<float>(step) < reach(kPoseSeconds); ++step) {
    const Value share = half_gap * smoothstep(0.0F, 1.0F, 1.0F - (step / reach(kPoseSeconds)));
    values[step] += share;
    values[last - step] -= share;
  }

  if (!closing.evens_velocity) return;
  const auto bend = [&](int frame) {
    return values[frame + 1] + values[frame - 1] - (values[frame] * 2.0F);
  };
  const Value seam = values[1] + values[last - 1] - values[0] - values[last];
  // What the seam bends more than its neighbours do is spread over the frames around it.
  const Value excess = seam - ((bend(1) + bend(last - 1)) * 0.5F);
  const float width = reach(kVelocitySeconds);
  for (int step = 1; static_cast<float>(step) < width; ++step) {
    const float fade = (width - static_cast<float>(step)) / (width - 1.0F);
    const Value share = excess * (0.5F * static_cast<float>(step) * fade * fade);
    values[step] -= share;
    values[last - step] -= share;
  }
}

void close_node(std::vector<Pose>& frames, int node, const Closing& closing) {
  Track track;
  for (const Pose& pose : frames) {
    track.translations.push_back(pose[node].translation);
    track.rotations.push_back(pose[node].rotation);
    track.scales.push_back(pose[node].scale);
  }
  close_channel(track.translations, closing);
  close_channel(track.scales, closing);

  // As deltas from the rotation at the seam, which a joint that spins also comes back to.
  MeanRotation mean;
  mean.add(track.rotations.front());
  mean.add(track.rotations.back());
  const glm::quat seam = mean.get();
  std::vector<glm::quat>& rotations = track.rotations;
  for (glm::quat& rotation : rotations) {
    rotation = rotation * glm::conjugate(seam);
    if (rotation.w < 0.0F) rotation = -rotation;
  }
  close_channel(rotations, closing);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    frames[frame][node] = {track.translations[frame], glm::normalize(rotations[frame]) * seam,
                           track.scales[frame]};
  }
}

FloorMove move_of_cycle(const RigData& rig, const std::vector<Pose>& frames) {
  const std::vector<float> facing = headings(rig, frames);
  const float yaw = std::remainder(facing.back() - facing.front(), 2.0F * kPi);
  const bool travels = glm::distance(floor_position(rig, frames.front()),
                                     floor_position(rig, frames.back())) > kLeastTravel * rig.size;
  return move_between(rig, frames.front(), travels ? frames.back() : frames.front(),
                      std::abs(yaw) > kLeastAngle ? yaw : 0.0F);
}

/// Whether the joints change their velocity at the seam nearly as much as they ever do.
bool seam_stands_out(const std::vector<Pose>& frames, const FloorMove& cycle) {
  const std::size_t last = frames.size() - 1;
  float seam = 0.0F;
  float sharpest = 0.0F;
  for (std::size_t node = 0; node < frames[0].size(); ++node) {
    const auto at = [&](std::size_t frame) { return frames[frame][node].translation; };
    const glm::vec3 onward = cycle.transform().rotation * (at(1) - at(0));
    seam = std::max(seam, glm::distance(onward, at(last) - at(last - 1)));
    for (std::size_t frame = 1; frame < last; ++frame) {
      sharpest = std::max(sharpest, glm::length(at(frame + 1) + at(frame - 1) - 2.0F * at(frame)));
    }
  }
  return seam > 0.7F * sharpest;
}

}  // namespace

Clip closed_loop(const RigData& rig, Clip clip) {
  std::vector<Pose> frames = model_poses(rig, clip);
  const FloorMove cycle = move_of_cycle(rig, frames);
  const Closing closing{static_cast<float>(clip.rate.per_second()),
                        !ends_as_it_starts(rig, clip) || seam_stands_out(frames, cycle)};
  const int hips = rig.mapping.node(Slot::Hips);
  const auto move_at = [&](std::size_t frame) {
    return cycle.part(static_cast<float>(frame) / static_cast<float>(frames.size() - 1))
        .transform();
  };

  // The hips, and what moves beside them, are closed as seen from the cycle's own path.
  std::vector<bool> travels(rig.skeleton.nodes.size());
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    travels[node] = node == hips || (!rig.tree.carries(hips, node) && stirs(rig, frames, node));
  }
  const auto is_carried = [&](int node) { return node != hips && rig.tree.carries(hips, node); };
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const Pose world = frames[frame];
    for (int node = 0; node < rig.skeleton.size(); ++node) {
      if (travels[node]) frames[frame][node] = relative_to(move_at(frame), world[node]);
      if (is_carried(node))
        frames[frame][node] = relative_to(world[rig.tree.parent(node)], world[node]);
    }
  }
  for (int node = 0; node < rig.skeleton.size(); ++node) close_node(frames, node, closing);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    Pose& pose = frames[frame];
    for (const int node : rig.tree.order()) {
      if (travels[node]) pose[node] = compose(move_at(frame), pose[node]);
      if (is_carried(node)) pose[node] = compose(pose[rig.tree.parent(node)], pose[node]);
    }
  }

  for (Curve& curve : clip.curves) {
    const auto [lowest, highest] = std::ranges::minmax(curve.values);
    close_channel(curve.values, closing);
    for (float& value : curve.values) value = std::clamp(value, lowest, highest);
  }
  return with_model_poses(rig, std::move(clip), frames);
}

}  // namespace understudy
