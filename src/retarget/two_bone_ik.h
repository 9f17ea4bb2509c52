#pragma once
#include "rig/anatomy.h"
#include "rig/rig_data.h"

namespace understudy {

/// Of its length. Beyond this a little more reach takes much more of the bend out of a limb.
inline constexpr float kEasyReach = 0.98F;

/// A limb in world space.
struct LimbPose {
  glm::vec3 root{0.0F};
  glm::vec3 middle{0.0F};
  glm::vec3 end{0.0F};
  /// The unit axis about which the lower bone turns to bend. It is what keeps the knee or elbow on
  /// its side when the limb is straight.
  glm::vec3 hinge{1.0F, 0.0F, 0.0F};

  [[nodiscard]] float length() const {
    return glm::distance(root, middle) + glm::distance(middle, end);
  }
  /// How far the limb reaches exactly: nearly its length, or further if it is that straight now.
  [[nodiscard]] float easy_reach() const;
  /// `goal`, drawn in where it lies past easy_reach, so that the limb straightens ever more slowly
  /// and never snaps.
  [[nodiscard]] glm::vec3 softened(const glm::vec3& goal) const;
  /// The normal of the limb's own plane once it is clearly bent, and the hinge until then.
  [[nodiscard]] glm::vec3 bend_axis() const;
};

/// World rotations: `lower` about the middle joint, and then `upper` about the root.
struct LimbTurns {
  glm::quat upper{1.0F, 0.0F, 0.0F, 0.0F};
  glm::quat lower{1.0F, 0.0F, 0.0F, 0.0F};
};

/// The turns that bring the limb's end to `goal`, or as near as its length lets it. A goal where
/// the end already is changes nothing.
LimbTurns solve_two_bone(const LimbPose& limb, const glm::vec3& goal);

LimbPose limb_pose(const RigData& rig, const Limb& limb, const Pose& world);

/// Turns the limb's bones; its end keeps its world rotation.
void apply_turns(const RigData& rig, const Limb& limb, Pose& world, const LimbTurns& turns);

/// Moves the end of `limb` to the softened `goal`, and keeps its world rotation.
void reach(const RigData& rig, const Limb& limb, Pose& world, const glm::vec3& goal);

}  // namespace understudy
