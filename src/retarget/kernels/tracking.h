// Series over the frames of a motion: where points are, and when they hold still.
#pragma once
#include "retarget/motion.h"

namespace understudy {

/// Per frame, as `leg_length` measures it.
std::vector<float> leg_lengths(const RigData& rig, const Frames& world);

std::vector<glm::vec3> track_point(const Frames& world, const BodyPoint& point);

/// Per frame, `point` as an offset along the axes of `node`.
void track_offset(const Frames& world, const BodyPoint& point, int node,
                  std::span<glm::vec3> offsets);

SoleTrack track_sole(const RigData& rig, const Frames& world, const Foot& foot);

/// Per frame, the height above the floor of a hand's lowest point; a lower bound where it is far.
std::vector<float> hand_heights(const RigData& rig, const Frames& world,
                                const FingerTracks& fingers, Side side);

/// Whether a point of the source keeps its position on the ground into or out of each frame.
Flags find_still(const RigData& source, const Motion& motion, const std::vector<glm::vec3>& path);

/// Raises the hips and all that they carry by `factor` times `rises`.
void raise_body(Frames& world, std::span<const float> rises, float factor);

}  // namespace understudy
