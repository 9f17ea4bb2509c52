// A generated walk on its way to a figure of another build, and measures of what comes out.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>

#include "math/math.h"
#include "samples/figure.h"
#include "samples/walk.h"
#include "support/support.h"
#include "understudy/retargeter.h"

namespace understudy::test {

struct Stage {
  explicit Stage(const samples::WalkSpec& spec = {}) : walk(samples::make_walk(runner, spec)) {}

  [[nodiscard]] Retargeted play(const Settings& settings = {}) const {
    return Retargeter(source_rig, target_rig, settings).retarget(walk.clip);
  }

  [[nodiscard]] Pose world(const Clip& clip, int frame) const {
    return target.skeleton.to_world(clip.pose_at(target.skeleton, frame));
  }

  [[nodiscard]] glm::vec3 place(const Clip& clip, int frame, Slot slot) const {
    return world(clip, frame)[joints.node(slot)].translation;
  }

  [[nodiscard]] glm::vec3 travel(const Clip& clip) const {
    return place(clip, clip.frame_count - 1, Slot::Hips) - place(clip, 0, Slot::Hips);
  }

  /// The mean speed over the floor of the balls in their contacts, in metres a second.
  [[nodiscard]] double slide(const Retargeted& result) const {
    double way = 0.0;
    int steps = 0;
    for (const Contact& contact : result.contacts) {
      if (contact.part != ContactPart::Ball) continue;
      const Slot toes = contact.limb == "leftLeg" ? Slot::LeftToes : Slot::RightToes;
      for (int frame = contact.first; frame < contact.last; ++frame, ++steps) {
        way += glm::length(
            horizontal(place(result.clip, frame + 1, toes) - place(result.clip, frame, toes)));
      }
    }
    return steps > 5 ? way / steps * result.clip.rate.per_second() : INFINITY;
  }

  /// Changes the source's hips, which are its top joint, in each frame.
  template <typename Change>
  void move_source(const Change& change) {
    Track& hips = walk.clip.tracks[samples::figure_joints(runner).node(Slot::Hips)];
    for (int frame = 0; frame < walk.clip.frame_count; ++frame) {
      const Transform move = change(static_cast<float>(frame) / (walk.clip.frame_count - 1.0F));
      hips.translations[frame] = transform_point(move, hips.translations[frame]);
      hips.rotations[frame] = move.rotation * hips.rotations[frame];
    }
  }

  samples::FigureSpec runner = samples::runner_spec();
  samples::Walk walk;
  Asset source = samples::make_figure(runner);
  Asset target = samples::make_figure(samples::gardener_spec());
  samples::FigureJoints joints = samples::figure_joints(samples::gardener_spec());
  Rig source_rig{source};
  Rig target_rig{target};
};

/// The furthest that a node of `one` is from itself in `other`, over all frames.
inline float furthest_apart(const Skeleton& skeleton, const Clip& one, const Clip& other) {
  float furthest = 0.0F;
  for (int frame = 0; frame < one.frame_count; ++frame) {
    const Pose ours = skeleton.to_world(one.pose_at(skeleton, frame));
    const Pose theirs = skeleton.to_world(other.pose_at(skeleton, frame));
    for (int node = 0; node < skeleton.size(); ++node) {
      // A point beside the joint shows its rotation too.
      const glm::vec3 beside(0.02F);
      furthest = std::max(furthest,
                          glm::distance(ours[node].translation + ours[node].rotation * beside,
                                        theirs[node].translation + theirs[node].rotation * beside));
    }
  }
  return furthest;
}

inline Transform turned(float degrees, const glm::vec3& shift = glm::vec3(0.0F)) {
  return {shift, glm::angleAxis(degrees * kDegree, kUp)};
}

}  // namespace understudy::test
