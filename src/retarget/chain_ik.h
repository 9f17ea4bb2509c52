#pragma once
#include <span>

#include "rig/body_tree.h"

namespace understudy {

/// Brings the last of `joints` to `goal`, for a leg of any number of segments. Each inner joint
/// opens or closes in its own plane, by its share of the bend, so the leg keeps its zigzag.
void reach_with_chain(const BodyTree& tree, std::span<const int> joints, Pose& world,
                      const glm::vec3& goal);

}  // namespace understudy
