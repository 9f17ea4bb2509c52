// Where feet and hands are, measured from the floor. Poses are world poses in stage space.
#pragma once
#include "retarget/motion.h"

namespace understudy {

/// One foot of the source over the clip. Each y is the sole's height above the floor there.
struct SoleTrack {
  std::vector<glm::vec3> heel;
  std::vector<glm::vec3> ball;
  std::vector<bool> upright;  ///< The sole faces down, and the leg stands on it.

  [[nodiscard]] float lowest(int frame) const { return std::min(heel[frame].y, ball[frame].y); }
};

SoleTrack track_sole(const RigData& source, const Motion& motion, int foot);
std::vector<SoleTrack> track_soles(const RigData& source, const Motion& motion);

/// Whether a point keeps its place on the ground into or out of each frame.
std::vector<bool> find_still(const RigData& source, const Motion& motion,
                             std::vector<glm::vec3> path);

/// The height above the floor of the lowest point of a hand.
float hand_height(const RigData& rig, Side side, const Pose& world);

/// A source's height as the target should have it, before scaling: a sole that dips a little into
/// the floor is on it, while one far below is down a stair.
inline float above_floor(float height, float size) {
  return height >= 0.0F ? height : height * ramp(0.1F * size, 0.2F * size, -height);
}

/// Likewise for a gap to the floor or the body: the source's shape is not known so well that a
/// narrow gap would differ from none.
inline float firm_gap(float gap, float size) { return gap * ramp(0.02F * size, 0.12F * size, gap); }

}  // namespace understudy
