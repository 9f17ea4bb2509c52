// Runs the steps that the kernels are made of on single values, in the chosen instruction set.
#pragma once
#include <array>

#include "math/math.h"

namespace understudy {

/// atan2(y, x), and the sine and cosine of x.
glm::vec3 probe_angles(float y, float x);
/// The arc between two directions, and a share of the way from that to `other`.
std::array<glm::quat, 2> probe_rotations(const glm::vec3& from, const glm::vec3& to,
                                         const glm::quat& other, float share);

}  // namespace understudy
