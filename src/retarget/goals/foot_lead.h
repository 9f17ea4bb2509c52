// The steps towards a foot's goal that look at one frame only. Offline and live both take them.
#pragma once

#include "retarget/plan/limb_pairs.h"
#include "retarget/solver/goals.h"

namespace understudy {

/// For a leg without an ankle, `ankle` is the middle of its sole, and the rotations are not used.
struct FootPose {
  glm::vec3 ankle{0.0F};
  glm::quat rotation = kIdentity;
  glm::quat toe_rotation = kIdentity;

  [[nodiscard]] glm::vec3 at(const glm::vec3& offset) const { return ankle + rotation * offset; }
};

/// Where the source leads a foot, before it is planted.
struct FootLead {
  FootPose pose;
  float rise = 0.0F;     ///< What its height lacks for the sole to be as near its support.
  float floor = 0.0F;    ///< As in FootGoal.
  float carried = 0.0F;  ///< Likewise.
};

class FootLeader {
 public:
  FootLeader(const Setup& setup, const FootPair& pair, const SceneMap& scene, float scale);

  /// `their_floor` is the height that the source's sole stands at, and `supports` are as
  /// supports_under gives them.
  [[nodiscard]] FootLead lead(FrameView from, FrameView to, float their_floor,
                              const glm::vec2& supports) const;

  [[nodiscard]] float on_target(float source_height) const {
    return setup_.target.shape.floor + (scene_.scale.y * source_height);
  }

  /// How steeply the sole rises from heel to ball, and which way it points.
  [[nodiscard]] glm::vec2 pitch_and_heading(const glm::quat& rotation) const;
  void tilt(FootPose& pose, const glm::vec2& pitch_and_heading) const;

  /// Which way the toes point, and the rotation vector that would lay them flat along `heading`.
  [[nodiscard]] float toe_heading(const FootPose& pose) const;
  [[nodiscard]] glm::vec3 toe_flattening(const FootPose& pose, float heading) const;

  /// The point that does not slip while the foot is held, along the ankle's axes. `onward` is 0 on
  /// the heel and 1 on the ball.
  [[nodiscard]] glm::vec3 pivot(const glm::quat& rotation, float onward) const;

  /// Turns the foot of `to` as `pose` has it, and sets the pivot and position of `goal`.
  void finish(FootPose pose, float onward, const Frame& to, FootGoal& goal) const;

 private:
  [[nodiscard]] FootPose pose_in(FrameView world) const;
  [[nodiscard]] glm::vec3 scaled_position(FrameView from, FrameView to) const;
  [[nodiscard]] glm::quat tempered(const glm::quat& rotation, int node) const;

  Setup setup_;
  const FootPair& pair_;
  const Foot& ours_;
  const Foot& theirs_;
  const SceneMap& scene_;
  float scale_;
  float roll_kept_ = 1.0F;
};

}  // namespace understudy
