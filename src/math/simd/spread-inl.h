// Vec and Quat with a register for each part, so that each lane holds one.
#if defined(UNDERSTUDY_SPREAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_SPREAD_INL_H
#undef UNDERSTUDY_SPREAD_INL_H
#else
#define UNDERSTUDY_SPREAD_INL_H
#endif

#include "math/math.h"
#include "math/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

struct Vec {
  Vec() = default;
  HWY_INLINE Vec(Real along_x, Real along_y, Real along_z) : x(along_x), y(along_y), z(along_z) {}
  HWY_INLINE Vec(const glm::vec3& v) : x(v.x), y(v.y), z(v.z) {}

  Real x;
  Real y;
  Real z;
};

HWY_INLINE Vec operator+(const Vec& a, const Vec& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vec operator-(const Vec& a, const Vec& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vec operator*(const Vec& a, const Vec& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Vec operator*(const Vec& a, Real b) { return {a.x * b, a.y * b, a.z * b}; }
HWY_INLINE Vec operator-(const Vec& a) { return {-a.x, -a.y, -a.z}; }
HWY_INLINE Real dot(const Vec& a, const Vec& b) { return (a.x * b.x) + (a.y * b.y) + (a.z * b.z); }
HWY_INLINE Vec cross(const Vec& a, const Vec& b) {
  return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}
HWY_INLINE Vec select(Mask mask, const Vec& yes, const Vec& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

struct Quat {
  Quat() = default;
  HWY_INLINE Quat(Real real, const Vec& imaginary) : w(real), v(imaginary) {}
  HWY_INLINE Quat(const glm::quat& q) : w(q.w), v(q.x, q.y, q.z) {}

  Real w;
  Vec v;
};

HWY_INLINE Quat operator+(const Quat& a, const Quat& b) { return {a.w + b.w, a.v + b.v}; }
HWY_INLINE Quat operator*(const Quat& a, Real b) { return {a.w * b, a.v * b}; }
HWY_INLINE Quat operator*(const Quat& a, const Quat& b) {
  return {(a.w * b.w) - (a.v.x * b.v.x) - (a.v.y * b.v.y) - (a.v.z * b.v.z),
          {(a.w * b.v.x) + (a.v.x * b.w) + (a.v.y * b.v.z) - (a.v.z * b.v.y),
           (a.w * b.v.y) + (a.v.y * b.w) + (a.v.z * b.v.x) - (a.v.x * b.v.z),
           (a.w * b.v.z) + (a.v.z * b.w) + (a.v.x * b.v.y) - (a.v.y * b.v.x)}};
}
HWY_INLINE Quat conjugate(const Quat& q) { return {q.w, -q.v}; }
HWY_INLINE Real dot(const Quat& a, const Quat& b) { return (a.w * b.w) + dot(a.v, b.v); }
HWY_INLINE Quat select(Mask mask, const Quat& yes, const Quat& no) {
  return {select(mask, yes.w, no.w), select(mask, yes.v, no.v)};
}

HWY_INLINE glm::vec3 plain(const Vec& v) { return {plain(v.x), plain(v.y), plain(v.z)}; }
HWY_INLINE glm::quat plain(const Quat& q) { return {plain(q.w), plain(q.v)}; }

/// From and to parts that lie kMostLanes floats apart: x, y, z, and then a rotation's w.
HWY_INLINE Vec load_vec(const float* x) {
  return {load(x), load(x + kMostLanes), load(x + (2 * kMostLanes))};
}
HWY_INLINE Quat load_quat(const float* x) { return {load(x + (3 * kMostLanes)), load_vec(x)}; }
HWY_INLINE void store(const Vec& v, float* x) {
  store(v.x, x);
  store(v.y, x + kMostLanes);
  store(v.z, x + (2 * kMostLanes));
}
HWY_INLINE void store(const Quat& q, float* x) {
  store(q.v, x);
  store(q.w, x + (3 * kMostLanes));
}
HWY_INLINE bool any_negative(const Vec& v) { return any(min(min(v.x, v.y), v.z) < 0.0F); }

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
