// Rotations and transforms. Angles are in radians, and the right factor of a product acts first.
#pragma once
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <numbers>
#include <span>
#include <utility>

#include "understudy/asset.h"

namespace understudy {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kDegree = kPi / 180.0F;
inline const glm::quat kIdentity{1.0F, 0.0F, 0.0F, 0.0F};
/// The directions of a character that stands in the standard way.
inline const glm::vec3 kLeft{1.0F, 0.0F, 0.0F};
inline const glm::vec3 kUp{0.0F, 1.0F, 0.0F};
inline const glm::vec3 kForward{0.0F, 0.0F, 1.0F};

/// `v` at length 1, or `fallback` when it has no direction.
inline glm::vec3 unit_or(const glm::vec3& v, const glm::vec3& fallback) {
  const float squared = glm::dot(v, v);
  return squared > 1e-24F ? v / std::sqrt(squared) : fallback;
}

/// The part of `v` at right angles to the unit vector `axis`.
inline glm::vec3 reject(const glm::vec3& v, const glm::vec3& axis) {
  return v - axis * glm::dot(v, axis);
}

/// 0 up to `low`, 1 from `high` on, and a smooth step between.
inline float smoothstep(float low, float high, float value) {
  return glm::smoothstep(low, high, value);
}

/// Some unit vector at right angles to the unit vector `v`.
glm::vec3 any_perpendicular(const glm::vec3& v);
/// The angle between two vectors of any length, accurate near 0 and pi.
float angle_between(const glm::vec3& a, const glm::vec3& b);
/// The angle of the shortest rotation from one rotation to another.
float angle_between(const glm::quat& a, const glm::quat& b);
/// Whether that angle is above a small `angle`; several times as quick as working it out.
inline bool differ(const glm::quat& a, const glm::quat& b, float angle) {
  const glm::quat rotation = glm::conjugate(a) * b;
  const glm::vec3 axis(rotation.x, rotation.y, rotation.z);
  return glm::dot(axis, axis) > 0.25F * angle * angle * rotation.w * rotation.w;
}
/// The rotation about the unit vector `axis` that takes `from` closest to `to`, from -pi to pi.
float signed_angle(const glm::vec3& from, const glm::vec3& to, const glm::vec3& axis);
/// The shortest rotation from one direction to another. The vectors may have any length.
glm::quat arc(const glm::vec3& from, const glm::vec3& to);
/// The rotation that takes +X to `primary` and +Y as near to `secondary` as it can.
glm::quat frame_from(const glm::vec3& primary, const glm::vec3& secondary);
/// The angle in `q = swing * twist(axis, angle)`, from -pi to pi. `axis` has length 1.
float twist_angle(const glm::quat& q, const glm::vec3& axis);
/// The rotation about the direction of `vector` by its length.
glm::quat from_rotation_vector(const glm::vec3& vector);
/// The inverse of that, by the shorter way round.
glm::vec3 to_rotation_vector(const glm::quat& q);
/// `angle` plus the whole turns that bring it nearest to `previous`.
float unwrap_angle(float angle, float previous);
/// Flips signs so that each rotation is in the hemisphere of the one before.
void make_continuous(std::span<glm::quat> rotations);

/// A weighted mean of rotations that lie well within a half turn of one another.
class MeanRotation {
 public:
  void add(const glm::quat& rotation, float weight = 1.0F) {
    sum_ += rotation * (glm::dot(sum_, rotation) < 0.0F ? -weight : weight);
  }
  [[nodiscard]] glm::quat get() const { return glm::normalize(sum_); }

 private:
  glm::quat sum_{0.0F, 0.0F, 0.0F, 0.0F};
};

/// `v` on the floor plane.
inline glm::vec3 horizontal(const glm::vec3& v) { return {v.x, 0.0F, v.z}; }

/// `rotation` as seen through the mirrors in `scale`. It is its own inverse.
inline glm::quat through_mirrors(const glm::quat& rotation, const glm::vec3& scale) {
  const float x = std::copysign(1.0F, scale.x);
  const float y = std::copysign(1.0F, scale.y);
  const float z = std::copysign(1.0F, scale.z);
  return {rotation.w, rotation.x * y * z, rotation.y * x * z, rotation.z * x * y};
}

inline glm::vec3 transform_point(const Transform& transform, const glm::vec3& point) {
  return transform.translation + transform.rotation * (transform.scale * point);
}

/// `child` in the space that `parent` is in. See Skeleton::to_world for non-uniform scale.
inline Transform compose(const Transform& parent, const Transform& child) {
  return {.translation = transform_point(parent, child.translation),
          .rotation = parent.rotation * through_mirrors(child.rotation, parent.scale),
          .scale = parent.scale * child.scale};
}

/// The transform that gives `world` when composed with `parent`.
Transform relative_to(const Transform& parent, const Transform& world);

glm::dmat4 to_matrix(const Transform& transform);
/// Splits an affine matrix of any scale, dropping shear. Where the matrix mirrors, the scale takes
/// the signs of `sign_hint` if those mirror too, and else a negative X.
Transform decompose(const glm::dmat4& matrix, const glm::vec3& sign_hint = glm::vec3(1.0F));

inline glm::vec3 to_vector(Axis axis) {
  const int index = static_cast<int>(axis);
  glm::vec3 vector(0.0F);
  vector[index / 2] = index % 2 == 0 ? 1.0F : -1.0F;
  return vector;
}

/// `world` after a rotation about `pivot`. Poses::rotate_row is the same in SIMD lanes.
inline Transform rotated_about(const Transform& world, const glm::vec3& pivot,
                               const glm::quat& unit) {
  return {pivot + unit * (world.translation - pivot), unit * world.rotation, world.scale};
}

}  // namespace understudy
