// Vectors and rotations, one per lane. The functions do what their namesakes in math/math.h do.
#if defined(UNDERSTUDY_GEOMETRY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_GEOMETRY_INL_H
#undef UNDERSTUDY_GEOMETRY_INL_H
#else
#define UNDERSTUDY_GEOMETRY_INL_H
#endif

#if defined(UNDERSTUDY_ONE_LANE) && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
#include "math/simd/packed-inl.h"
#else
#include "math/simd/spread-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

static_assert(offsetof(glm::quat, x) == 0 && sizeof(glm::vec3) == 3 * sizeof(float));

HWY_INLINE Real length(const Vec& v) { return sqrt(dot(v, v)); }
HWY_INLINE Vec mix(const Vec& a, const Vec& b, Real share) { return a + (b - a) * share; }
HWY_INLINE Vec unit_or(const Vec& v, const Vec& fallback) {
  const Real squared = dot(v, v);
  return select(squared > 1e-24F, v * (1.0F / sqrt(squared)), fallback);
}
HWY_INLINE Vec reject(const Vec& v, const Vec& axis) { return v - axis * dot(v, axis); }
HWY_INLINE Vec horizontal(const Vec& v) { return {v.x, 0.0F, v.z}; }
HWY_INLINE Vec raised(const Vec& v, Real rise) { return {v.x, v.y + rise, v.z}; }
HWY_INLINE Real angle_between(const Vec& a, const Vec& b) {
  return atan2(length(cross(a, b)), dot(a, b));
}
HWY_INLINE Real signed_angle(const Vec& from, const Vec& to, const Vec& axis) {
  return atan2(dot(cross(from, to), axis), dot(reject(from, axis), reject(to, axis)));
}

HWY_INLINE Vec operator*(const Quat& q, const Vec& point) {
  const Vec side = cross(q.v, point);
  return point + (side * q.w + cross(q.v, side)) * 2.0F;
}
/// The identity, where `q` is zero.
HWY_INLINE Quat normalize(const Quat& q) {
  // Nearly all are off by rounding alone, and one step of Newton's is far quicker than a root.
  const Real squared = dot(q, q);
  const Real step = 1.5F - (0.5F * squared);
  const Mask near = abs(squared - 1.0F) < 2e-4F;
  if (HWY_LIKELY(all(near))) return q * step;
  const Quat other(q.w + 1e-18F, q.v);
  return select(near, q * step, other * (1.0F / sqrt(dot(other, other))));
}
HWY_INLINE Quat angle_axis(Real angle, const Vec& axis) {
  const SineAndCosine half = sine_and_cosine(0.5F * angle);
  return {half.cosine, axis * half.sine};
}
HWY_INLINE Quat from_rotation_vector(const Vec& vector) {
  const Real angle = length(vector);
  return angle_axis(angle, vector * (1.0F / max(angle, 1e-20F)));
}
/// The part of `q` that rotates about the vertical.
HWY_INLINE Quat yaw_of(const Quat& q) { return normalize({q.w, {0.0F, q.v.y, 0.0F}}); }

/// For vectors that may have no length, or point apart.
inline Quat wide_arc(const Vec& from, const Vec& to) {
  const Vec a = unit_or(from, kUp);
  const Vec sum = a + unit_or(to, a);
  const Real squared = dot(sum, sum);
  const Vec halfway = sum * (1.0F / sqrt(squared));
  const Quat rotation(dot(a, halfway), cross(a, halfway));
  const Mask opposite = squared < 1e-10F;
  if (HWY_LIKELY(!any(opposite))) return rotation;
  const Vec side = cross(a, select(abs(a.y) < 0.9F, Vec(kUp), Vec(kLeft)));
  return select(opposite, Quat(0.0F, unit_or(side, kLeft)), rotation);
}

HWY_INLINE Quat arc(const Vec& from, const Vec& to) {
  const Real lengths = sqrt(dot(from, from) * dot(to, to));
  const Real along = dot(from, to);
  const Quat rotation =
      Quat(lengths + along, cross(from, to)) * (1.0F / sqrt(2.0F * lengths * (lengths + along)));
  const Mask acute = (along > 1e-12F) & (lengths < 1e12F);
  return HWY_LIKELY(all(acute)) ? rotation : select(acute, rotation, wide_arc(from, to));
}

HWY_INLINE Quat slerp(const Quat& from, const Quat& to, Real share) {
  Quat step = conjugate(from) * to;
  step = step * times_sign(1.0F, step.w);
  return from * angle_axis(2.0F * share * atan2(length(step.v), step.w), unit_or(step.v, kUp));
}

HWY_INLINE Quat through_mirrors(const Quat& q, const Vec& scale) {
  return {q.w,
          {times_sign(q.v.x, scale.y * scale.z), times_sign(q.v.y, scale.x * scale.z),
           times_sign(q.v.z, scale.x * scale.y)}};
}

/// A rotation as the directions of its axes, for turning many points.
struct Axes {
  Axes() = default;
  HWY_INLINE explicit Axes(const Quat& q) {
    const Vec twice = q.v * 2.0F;
    const Vec squares = twice * q.v;
    const Vec turned = twice * q.w;
    const Vec pairs(twice.y * q.v.z, twice.x * q.v.z, twice.x * q.v.y);
    x = {1.0F - squares.y - squares.z, pairs.z + turned.z, pairs.y - turned.y};
    y = {pairs.z - turned.z, 1.0F - squares.x - squares.z, pairs.x + turned.x};
    z = {pairs.y + turned.y, pairs.x - turned.x, 1.0F - squares.x - squares.y};
  }

  [[nodiscard]] HWY_INLINE Vec rotate(const Vec& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] HWY_INLINE Vec unrotate(const Vec& v) const {
    return {dot(x, v), dot(y, v), dot(z, v)};
  }

  Vec x;
  Vec y;
  Vec z;
};

#ifndef UNDERSTUDY_ONE_LANE
HWY_INLINE Vec load(std::span<const glm::vec3> series, int at) {
  Vec v;
  hn::LoadInterleaved3(Tag(), LanesIn(series, at).floats(), v.x.raw, v.y.raw, v.z.raw);
  return v;
}
HWY_INLINE Quat load(std::span<const glm::quat> series, int at) {
  Quat q;
  hn::LoadInterleaved4(Tag(), LanesIn(series, at).floats(), q.v.x.raw, q.v.y.raw, q.v.z.raw,
                       q.w.raw);
  return q;
}
HWY_INLINE void store(const Vec& v, std::span<glm::vec3> series, int at) {
  hn::StoreInterleaved3(v.x.raw, v.y.raw, v.z.raw, Tag(), LanesOut(series, at).floats());
}
HWY_INLINE void store(const Quat& q, std::span<glm::quat> series, int at) {
  hn::StoreInterleaved4(q.v.x.raw, q.v.y.raw, q.v.z.raw, q.w.raw, Tag(),
                        LanesOut(series, at).floats());
}
#endif

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
