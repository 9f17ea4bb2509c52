#include "core/euler.h"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace understudy {
namespace {

glm::dquat turn_about(int axis, double degrees) {
  const double half = glm::radians(degrees) / 2.0;
  glm::dvec3 vector(0.0);
  vector[axis] = std::sin(half);
  return {std::cos(half), vector};
}

glm::dvec3 nearest_turns(const glm::dvec3& degrees, const glm::dvec3& previous) {
  return degrees + 360.0 * glm::round((previous - degrees) / 360.0);
}

}  // namespace

glm::dquat from_euler(const glm::dvec3& degrees, const EulerOrder& order) {
  return turn_about(order[2], degrees[order[2]]) * turn_about(order[1], degrees[order[1]]) *
         turn_about(order[0], degrees[order[0]]);
}

glm::dvec3 to_euler(const glm::dquat& rotation, const EulerOrder& order,
                    const glm::dvec3& previous) {
  const auto [first, middle, last] = order;
  const double parity = (first + 1) % 3 == middle ? 1.0 : -1.0;
  const glm::dmat3 m = glm::mat3_cast(glm::normalize(rotation));  // m[column][row]
  const double cos_middle = std::hypot(m[first][first], m[first][middle]);

  glm::dvec3 angles;
  angles[middle] = glm::degrees(std::atan2(-parity * m[first][last], cos_middle));
  // In gimbal lock the outer turns share one axis, and float noise would pick their split.
  constexpr double kLocked = 1e-5;
  if (cos_middle < kLocked) {
    angles[first] = previous[first];
    const glm::dquat rest = rotation * glm::conjugate(turn_about(middle, angles[middle]) *
                                                      turn_about(first, angles[first]));
    angles[last] = glm::degrees(2.0 * std::atan2(glm::dvec3(rest.x, rest.y, rest.z)[last], rest.w));
    return nearest_turns(angles, previous);
  }
  angles[first] = glm::degrees(std::atan2(parity * m[middle][last], m[last][last]));
  angles[last] = glm::degrees(std::atan2(parity * m[first][middle], m[first][first]));

  glm::dvec3 twin = angles + 180.0;
  twin[middle] = 180.0 - angles[middle];
  angles = nearest_turns(angles, previous);
  twin = nearest_turns(twin, previous);
  return glm::distance(twin, previous) < glm::distance(angles, previous) ? twin : angles;
}

}  // namespace understudy
