#pragma once
#include <span>

#include "retarget/frames.h"

namespace understudy {

/// Per joint, the way that it mostly bends in `poses`: a unit axis in the frame of the joint
/// before.
std::vector<glm::vec3> bending_habits(std::span<const int> joints, const Frames& poses);

/// Brings the last of `joints` to `goal`, for a leg of any number of segments. Each inner joint
/// opens or closes in its own plane, by its share of the bend, so the leg keeps its zigzag.
/// A straight leg closes by its `habits`.
void reach_with_chain(std::span<const int> joints, std::span<const glm::vec3> habits,
                      const Frame& world, const glm::vec3& goal);

}  // namespace understudy
