// Series over the frames of a motion: where points are.
#pragma once
#include "retarget/motion.h"

namespace understudy {

/// Per frame, as `leg_length` measures it.
std::vector<float> leg_lengths(const RigData& rig, const Frames& world);

std::vector<glm::vec3> track_point(const Frames& world, const BodyPoint& point);

/// Per frame, `point` as an offset along the axes of `node`.
void track_offset(const Frames& world, const BodyPoint& point, int node,
                  std::span<glm::vec3> offsets);

/// Raises the hips and all that they carry by `factor` times `rises`.
void raise_body(Frames& world, std::span<const float> rises, float factor);

}  // namespace understudy
