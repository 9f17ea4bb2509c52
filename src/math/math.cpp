#include "math/math.h"

namespace understudy {
namespace {

/// A collapsed axis cannot be undone, so it is passed through.
glm::vec3 safe_reciprocal(const glm::vec3& scale) {
  const auto one = [](float value) { return std::abs(value) > 1e-20F ? 1.0F / value : 1.0F; };
  return {one(scale.x), one(scale.y), one(scale.z)};
}

}  // namespace

glm::vec3 any_perpendicular(const glm::vec3& v) {
  return glm::normalize(glm::cross(v, std::abs(v.y) < 0.9F ? kUp : kLeft));
}

float angle_between(const glm::vec3& a, const glm::vec3& b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

float angle_between(const glm::quat& a, const glm::quat& b) {
  const glm::quat rotation = glm::conjugate(a) * b;
  return 2.0F * std::atan2(glm::length(glm::vec3(rotation.x, rotation.y, rotation.z)),
                           std::abs(rotation.w));
}

float signed_angle(const glm::vec3& from, const glm::vec3& to, const glm::vec3& axis) {
  return std::atan2(glm::dot(glm::cross(from, to), axis),
                    glm::dot(reject(from, axis), reject(to, axis)));
}

glm::quat arc(const glm::vec3& from, const glm::vec3& to) {
  const glm::vec3 a = unit_or(from, kUp);
  const glm::vec3 b = unit_or(to, a);
  const glm::vec3 sum = a + b;
  if (glm::dot(sum, sum) < 1e-10F) return {0.0F, any_perpendicular(a)};
  const glm::vec3 halfway = glm::normalize(sum);
  return {glm::dot(a, halfway), glm::cross(a, halfway)};
}

glm::quat frame_from(const glm::vec3& primary, const glm::vec3& secondary) {
  const glm::vec3 x = unit_or(primary, kLeft);
  const glm::vec3 side = glm::cross(x, unit_or(secondary, kUp));
  const glm::vec3 z = glm::dot(side, side) > 1e-10F ? glm::normalize(side) : any_perpendicular(x);
  return glm::normalize(glm::quat_cast(glm::mat3(x, glm::cross(z, x), z)));
}

float twist_angle(const glm::quat& q, const glm::vec3& axis) {
  const float along = glm::dot(glm::vec3(q.x, q.y, q.z), axis);
  return 2.0F * std::atan2(q.w < 0.0F ? -along : along, std::abs(q.w));
}

glm::quat from_rotation_vector(const glm::vec3& vector) {
  return glm::angleAxis(glm::length(vector), unit_or(vector, kUp));
}

glm::vec3 to_rotation_vector(const glm::quat& q) {
  const glm::vec3 axis = std::copysign(1.0F, q.w) * glm::vec3(q.x, q.y, q.z);
  return 2.0F * std::atan2(glm::length(axis), std::abs(q.w)) * unit_or(axis, kUp);
}

float unwrap_angle(float angle, float previous) {
  return angle + (2.0F * kPi * std::round((previous - angle) / (2.0F * kPi)));
}

void make_continuous(std::span<glm::quat> rotations) {
  for (std::size_t i = 1; i < rotations.size(); ++i) {
    if (glm::dot(rotations[i - 1], rotations[i]) < 0.0F) rotations[i] = -rotations[i];
  }
}

Transform relative_to(const Transform& parent, const Transform& world) {
  const glm::quat undo = glm::conjugate(parent.rotation);
  const glm::vec3 unscale = safe_reciprocal(parent.scale);
  return {.translation = unscale * (undo * (world.translation - parent.translation)),
          .rotation = glm::normalize(through_mirrors(undo * world.rotation, parent.scale)),
          .scale = unscale * world.scale};
}

glm::dmat4 to_matrix(const Transform& transform) {
  glm::dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(transform.rotation)));
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= static_cast<double>(transform.scale[axis]);
  matrix[3] = glm::dvec4(transform.translation, 1.0);
  return matrix;
}

Transform decompose(const glm::dmat4& matrix, const glm::vec3& sign_hint) {
  glm::dmat3 axes(matrix);
  glm::dvec3 scale(std::copysign(1.0F, sign_hint.x), std::copysign(1.0F, sign_hint.y),
                   std::copysign(1.0F, sign_hint.z));
  const bool mirrors = glm::determinant(axes) < 0.0;
  if (mirrors != (scale.x * scale.y * scale.z < 0.0)) scale = {mirrors ? -1.0 : 1.0, 1.0, 1.0};
  for (int axis = 0; axis < 3; ++axis) {
    scale[axis] *= glm::length(axes[axis]);
    if (scale[axis] != 0.0) axes[axis] /= scale[axis];
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] == 0.0) axes[axis] = glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
  }
  return {.translation = glm::vec3(matrix[3]),
          .rotation = frame_from(axes[0], axes[1]),
          .scale = glm::vec3(scale)};
}

}  // namespace understudy
