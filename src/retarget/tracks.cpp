#include <algorithm>

#include "retarget/kernels/fk.h"
#include "retarget/ops.h"
#include "retarget/stretches.h"
#include "rig/pose/pose.h"

namespace understudy {
namespace {

std::vector<std::vector<float>> follow_rolls(const Twist& twist, const Motion& motion) {
  std::vector<std::vector<float>> rolls(twist.gauges.size());
  each_task(static_cast<int>(rolls.size()), motion.scheduler, [&](int gauge) {
    std::vector<float> angles(motion.target.size());
    std::vector<float> swings(angles.size());
    read_rolls(twist.gauges[gauge], motion.target, angles, swings);
    RollFollower roll;
    for (std::size_t frame = 0; frame < angles.size(); ++frame) {
      angles[frame] = roll.follow(angles[frame], swings[frame],
                                  frame == 0 ? INFINITY : 1.0F / motion.per_second());
    }
    rolls[gauge] = std::move(angles);
  });
  return rolls;
}

/// Each stretch was made continuous by itself.
void join_stretches(std::vector<glm::quat>& rotations) {
  for (std::size_t first = kStretchFrames; first < rotations.size(); first += kStretchFrames) {
    if (glm::dot(rotations[first - 1], rotations[first]) >= 0.0F) continue;
    const std::size_t end = std::min(first + kStretchFrames, rotations.size());
    for (std::size_t frame = first; frame < end; ++frame) rotations[frame] = -rotations[frame];
  }
}

/// Empties `values` if they are all at rest; else gives them `still` if they have none.
template <typename Value, typename IsRest>
void complete(std::vector<Value>& values, const Value& still, int frames, bool keep,
              const IsRest& is_rest) {
  if (!keep && (values.empty() ? is_rest(still) : std::ranges::all_of(values, is_rest))) {
    values = std::vector<Value>();
  } else if (values.empty()) {
    values.assign(frames, still);
  }
}

void complete_track(const RigData& rig, const Bake& bake, int node, Transform still, int frames,
                    Track& track) {
  const auto& [name, parent, rest, is_joint] = rig.skeleton.nodes[node];
  join_stretches(track.rotations);
  if (glm::dot(still.rotation, rest.rotation) < 0.0F) still.rotation = -still.rotation;
  complete(track.rotations, still.rotation, frames, bake.keeps_rotation[node],
           [&, at_rest = rest.rotation](const glm::quat& rotation) {
             return !differ(rotation, at_rest, 0.01F * kDegree);
           });
  const glm::vec3 to_world = parent == kNoNode ? glm::vec3(1.0F) : rig.reference[parent].scale;
  complete(track.translations, still.translation, frames, bake.keeps_translation[node],
           [&, at_rest = rest.translation](const glm::vec3& translation) {
             return glm::length(to_world * (translation - at_rest)) < 1e-4F * rig.size;
           });
  if (glm::distance(still.scale, rest.scale) > 1e-3F * glm::length(rest.scale)) {
    track.scales.assign(frames, still.scale);
  }
}

}  // namespace

std::vector<Track> bake_tracks(const Setup& setup, const Pairing& pairing, const Bake& bake,
                               const Clip& source, Motion& motion) {
  const RigData& rig = setup.target;
  const int frames = motion.frame_count();
  const std::vector<std::vector<float>> rolls = follow_rolls(bake.twist, motion);
  BakeInput input{motion.target, source, rolls};
  for (const TwistSegment& segment : bake.twist.segments) {
    input.spread.push_back(!source_animates(setup, pairing, segment, motion.source));
  }
  motion.source = {};

  std::vector<Track> tracks(rig.skeleton.nodes.size());
  for (const Bake::Output& output : bake.outputs) {
    tracks[output.node].rotations.resize(frames);
    if (output.moves) tracks[output.node].translations.resize(frames);
  }
  for (const DirectJoint& joint : bake.direct) {
    if (!source.tracks[joint.source].rotations.empty()) tracks[joint.node].rotations.resize(frames);
  }
  each_stretch(frames, motion.scheduler,
               [&](Span stretch) { bake_frames(bake, input, rig.skeleton, stretch, tracks); });
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    complete_track(rig, bake, node, bake.still[node], frames, tracks[node]);
  }
  return tracks;
}

void open_hand(const Setup& setup, const Pairing& pairing, Side side, std::span<const float> shares,
               std::span<Track> tracks) {
  if (shares.empty()) return;
  const Skeleton& skeleton = setup.target.skeleton;
  const Pose straight = to_local(skeleton, setup.target.aligned);
  for (const Chain* finger : pairing.relaxed) {
    for (const int joint : finger->joints) {
      if (finger->side != side) break;
      std::vector<glm::quat>& rotations = tracks[joint].rotations;
      rotations.resize(shares.size(), skeleton.nodes[joint].rest.rotation);
      for (std::size_t frame = 0; frame < shares.size(); ++frame)
        rotations[frame] = glm::slerp(rotations[frame], straight[joint].rotation, shares[frame]);
    }
  }
}

}  // namespace understudy
