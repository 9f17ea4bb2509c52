#include "math/euler.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace understudy {
namespace {

glm::dquat rotate_about(int axis, double degrees) {
  const double half = glm::radians(degrees) / 2.0;
  glm::dvec3 vector(0.0);
  vector[axis] = std::sin(half);
  return {std::cos(half), vector};
}

double parity_of(const EulerOrder& order) { return (order[0] + 1) % 3 == order[1] ? 1.0 : -1.0; }

glm::dvec3 nearest_turns(const glm::dvec3& degrees, const glm::dvec3& previous) {
  return degrees + 360.0 * glm::round((previous - degrees) / 360.0);
}

constexpr int kSlopeSteps = 32;

/// std::atan2 in degrees, to 1e-13 of a degree and several times as fast: the angle of the nearest
/// slope in a table, and a short series for the rest.
inline double degrees_of(double y, double x) {
  static const auto kAngles = [] {
    std::array<double, kSlopeSteps + 1> angles{};
    for (int step = 0; step <= kSlopeSteps; ++step) angles[step] = std::atan2(step, kSlopeSteps);
    return angles;
  }();
  const double slope = std::min(std::abs(x), std::abs(y)) / std::max(std::abs(x), std::abs(y));
  if (!(slope <= 1.0)) return glm::degrees(std::atan2(y, x));
  const int step = (static_cast<int>(slope * (2 * kSlopeSteps)) + 1) / 2;
  const double known = static_cast<double>(step) / kSlopeSteps;
  const double t = (slope - known) / (1.0 + (slope * known));
  const double t2 = t * t;
  double angle = kAngles[step] + (t * (1.0 - (t2 * ((1.0 / 3) - (t2 * (0.2 - (t2 * (1.0 / 7))))))));
  if (std::abs(y) > std::abs(x)) angle = (std::numbers::pi / 2.0) - angle;
  if (x < 0.0) angle = std::numbers::pi - angle;
  return glm::degrees(std::copysign(angle, y));
}

}  // namespace

glm::dquat from_euler(const glm::dvec3& degrees, const EulerOrder& order) {
  const auto [first, middle, last] = order;
  const double parity = parity_of(order);
  const glm::dvec3 half = glm::radians(degrees) / 2.0;
  const glm::dvec3 c = glm::cos(half);
  const glm::dvec3 s = glm::sin(half);
  // The product of the three rotations, without its terms that are zero.
  const double cc = c[last] * c[middle];
  const double cs = c[last] * s[middle];
  const double sc = s[last] * c[middle];
  const double ss = s[last] * s[middle] * parity;
  glm::dvec3 vector;
  vector[first] = (cc * s[first]) - (ss * c[first]);
  vector[middle] = (cs * c[first]) + (parity * sc * s[first]);
  vector[last] = (sc * c[first]) - (parity * cs * s[first]);
  return {(cc * c[first]) + (ss * s[first]), vector};
}

glm::dvec3 to_euler(const glm::dquat& rotation, const EulerOrder& order,
                    const glm::dvec3& previous) {
  const auto [first, middle, last] = order;
  const double parity = parity_of(order);
  const glm::dvec3 vector(rotation.x, rotation.y, rotation.z);
  const double w = rotation.w;
  const double a = vector[first];
  const double b = vector[middle];
  const double c = vector[last] * parity;
  // Entries of the rotation's matrix times its squared length, which their ratios do not see.
  const double cos_last = ((w * w) + (a * a)) - ((b * b) + (c * c));
  const double sin_last = 2.0 * parity * ((a * b) + (w * c));
  const double cos_middle = std::sqrt((cos_last * cos_last) + (sin_last * sin_last));

  glm::dvec3 angles;
  angles[middle] = degrees_of(2.0 * ((w * b) - (a * c)), cos_middle);
  // In gimbal lock the outer rotations share one axis, and float noise would pick their split.
  constexpr double kLocked = 1e-5;
  if (cos_middle < kLocked * glm::dot(rotation, rotation)) {
    angles[first] = previous[first];
    const glm::dquat rest = rotation * glm::conjugate(rotate_about(middle, angles[middle]) *
                                                      rotate_about(first, angles[first]));
    angles[last] = 2.0 * degrees_of(glm::dvec3(rest.x, rest.y, rest.z)[last], rest.w);
    return nearest_turns(angles, previous);
  }
  angles[first] = degrees_of(2.0 * ((b * c) + (w * a)), ((w * w) + (c * c)) - ((a * a) + (b * b)));
  angles[last] = degrees_of(sin_last, cos_last);
  // Any other angles for this rotation are over twice as far from these.
  if (const glm::dvec3 step = angles - previous; glm::dot(step, step) < 90.0 * 90.0) return angles;

  glm::dvec3 twin = angles + 180.0;
  twin[middle] = 180.0 - angles[middle];
  angles = nearest_turns(angles, previous);
  twin = nearest_turns(twin, previous);
  return glm::distance(twin, previous) < glm::distance(angles, previous) ? twin : angles;
}

}  // namespace understudy
