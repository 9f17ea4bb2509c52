// Generated performers, and their clips as plain world poses.
#pragma once
#include <functional>

#include "base/slots.h"
#include "math/math.h"
#include "samples/walk.h"
#include "support/support.h"
#include "understudy/retargeter.h"

namespace understudy::test {

using samples::FigureSpec;

/// A generated figure. Its joints are known from its making, and not from the mapper.
struct Actor {
  explicit Actor(const FigureSpec& figure)
      : spec(figure), asset(samples::make_figure(figure)), joints(samples::figure_joints(figure)) {}

  [[nodiscard]] int node(Slot slot) const { return joints.node(slot); }
  [[nodiscard]] Pose rest() const { return asset.skeleton.to_world(asset.skeleton.rest_pose()); }
  [[nodiscard]] Pose world(const Clip& clip, int frame) const {
    return asset.skeleton.to_world(clip.pose_at(asset.skeleton, frame));
  }
  [[nodiscard]] glm::vec3 place(const Clip& clip, Slot slot, int frame) const {
    return world(clip, frame)[node(slot)].translation;
  }
  /// From `slot` to the next joint of its limb.
  [[nodiscard]] glm::vec3 bone(const Clip& clip, Slot slot, int frame) const {
    return place(clip, next_slot(slot), frame) - place(clip, slot, frame);
  }
  [[nodiscard]] float leg() const {
    const Pose pose = rest();
    return glm::distance(pose[node(Slot::LeftUpperLeg)].translation,
                         pose[node(Slot::LeftFoot)].translation);
  }

  FigureSpec spec;
  Asset asset;
  samples::FigureJoints joints;
};

/// A clip that holds the rest pose, with every part keyed so that it can be edited.
inline Clip still_clip(const Actor& actor, int frames) {
  Clip clip{.name = "test", .frame_count = frames};
  for (const Node& node : actor.asset.skeleton.nodes) {
    clip.tracks.push_back(
        {std::vector(frames, node.rest.translation), std::vector(frames, node.rest.rotation)});
  }
  return clip;
}

/// Turns a joint of a figure with unrotated joints, about its parent's axes, in every frame.
inline void rotate(Clip& clip, int node, float degrees, const glm::vec3& axis) {
  for (glm::quat& rotation : clip.tracks[node].rotations) {
    rotation = glm::angleAxis(degrees * kDegree, axis) * rotation;
  }
}

/// Adds `offset(frame)` to the hips of a figure that has no root.
inline void carry(Clip& clip, const Actor& actor, const std::function<glm::vec3(int)>& offset) {
  std::vector<glm::vec3>& places = clip.tracks[actor.node(Slot::Hips)].translations;
  for (int frame = 0; frame < clip.frame_count; ++frame) places[frame] += offset(frame);
}

inline Retargeted put_on(const Actor& target, const Actor& source, const Clip& clip,
                         const Settings& settings = {}) {
  return Retargeter(Rig(source.asset), Rig(target.asset), settings).retarget(clip);
}

/// Short legs and wide hips, in an A-pose, with rolled bones and Unreal's extra joints.
inline FigureSpec stocky(bool mesh = false) {
  FigureSpec spec = samples::gardener_spec();
  spec.mesh = mesh;
  return spec;
}

inline constexpr std::array kLimbBones{Slot::LeftUpperArm,  Slot::LeftLowerArm, Slot::RightUpperArm,
                                       Slot::RightLowerArm, Slot::LeftUpperLeg, Slot::LeftLowerLeg,
                                       Slot::RightUpperLeg, Slot::RightLowerLeg};

}  // namespace understudy::test
