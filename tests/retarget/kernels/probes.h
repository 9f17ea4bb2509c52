// Runs the steps that the kernels are made of on single values, in the chosen instruction set.
#pragma once
#include <array>

#include "math/math.h"
#include "rig/shape/hull.h"

namespace understudy {

/// atan2(y, x), and the sine and cosine of x.
glm::vec3 probe_angles(float y, float x);
/// The arc between two directions, and a share of the way from that to `other`.
std::array<glm::quat, 2> probe_rotations(const glm::vec3& from, const glm::vec3& to,
                                         const glm::quat& other, float share);

struct HullAnswers {
  float box_distance;
  float distance;
  glm::vec3 normal;
  glm::vec3 surface;  ///< In the direction of the point.
};
HullAnswers probe_hull(const Hull& hull, const glm::vec3& point);

/// For a limb from the origin with its hinge along X: the middle and the end once it has reached
/// for `goal`, and the softened goal.
std::array<glm::vec3, 3> probe_limb(const glm::vec3& middle, const glm::vec3& end,
                                    const glm::vec3& goal);

/// The slopes of ten unknowns, a residual and a weight.
using EquationRow = std::array<float, 12>;
/// The best step from zero, where each unknown also costs its square.
std::array<float, 10> probe_equations(std::span<const EquationRow> rows, float damping);

}  // namespace understudy
