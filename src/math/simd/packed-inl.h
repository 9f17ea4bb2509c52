// Vec and Quat for a single lane, with all parts in one register: a third of the arithmetic.
// The names are those of spread-inl.h.
#if defined(UNDERSTUDY_PACKED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_PACKED_INL_H
#undef UNDERSTUDY_PACKED_INL_H
#else
#define UNDERSTUDY_PACKED_INL_H
#endif

#include "math/math.h"
#include "math/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

using Four = hn::Vec<Tag>;

/// One part of the register that it shares a union with, for reading.
template <int kIndex>
struct PackedPart {
  HWY_INLINE operator Real() const { return hn::Broadcast<kIndex>(raw); }

  Four raw;
};

template <int kX, int kY, int kZ, int kW>
HWY_INLINE Four shuffled(Four parts) {
  alignas(16) static constexpr std::array<std::int32_t, 4> kOrder{kX, kY, kZ, kW};
  return hn::TableLookupLanes(parts, hn::SetTableIndices(Tag(), kOrder.data()));
}
template <bool kX, bool kY, bool kZ, bool kW>
HWY_INLINE Four negated(Four parts) {
  constexpr auto kSign = [](bool negative) { return negative ? -0.0F : 0.0F; };
  alignas(16) static constexpr std::array kSigns{kSign(kX), kSign(kY), kSign(kZ), kSign(kW)};
  return hn::Xor(parts, hn::Load(Tag(), kSigns.data()));
}
HWY_INLINE Four with_fourth(Four parts, Four fourth) {
  return hn::IfThenElse(hn::FirstN(Tag(), 3), parts, fourth);
}
HWY_INLINE Real sum_of(Four parts) {
  const Four pairs = hn::Add(parts, hn::Shuffle2301(parts));
  return hn::Add(pairs, hn::Shuffle1032(pairs));
}

/// The register's fourth part is of no account.
struct Vec {
  HWY_INLINE Vec() : raw(hn::Zero(Tag())) {}
  HWY_INLINE explicit Vec(Four parts) : raw(parts) {}
  HWY_INLINE Vec(Real along_x, Real along_y, Real along_z)
      : raw(hn::ConcatLowerLower(Tag(), along_z.raw, hn::OddEven(along_y.raw, along_x.raw))) {}
  HWY_INLINE explicit Vec(const float* parts)
      : raw(hn::Combine(Tag(), hn::Set(hn::Half<Tag>(), parts[2]),
                        hn::LoadU(hn::Half<Tag>(), parts))) {}
  HWY_INLINE Vec(const glm::vec3& v) : Vec(&v.x) {}

  union {
    Four raw;
    PackedPart<0> x;
    PackedPart<1> y;
    PackedPart<2> z;
  };
};

HWY_INLINE Vec operator+(const Vec& a, const Vec& b) { return Vec(hn::Add(a.raw, b.raw)); }
HWY_INLINE Vec operator-(const Vec& a, const Vec& b) { return Vec(hn::Sub(a.raw, b.raw)); }
HWY_INLINE Vec operator*(const Vec& a, const Vec& b) { return Vec(hn::Mul(a.raw, b.raw)); }
HWY_INLINE Vec operator*(const Vec& a, Real b) { return Vec(hn::Mul(a.raw, b.raw)); }
HWY_INLINE Vec operator-(const Vec& a) { return Vec(hn::Neg(a.raw)); }
HWY_INLINE Real dot(const Vec& a, const Vec& b) {
  const Vec products = a * b;
  return products.x + products.y + products.z;
}
HWY_INLINE Vec cross(const Vec& a, const Vec& b) {
  const auto next = [](const Vec& v) HWY_ATTR { return Vec(shuffled<1, 2, 0, 0>(v.raw)); };
  return next((a * next(b)) - (next(a) * b));
}
HWY_INLINE Vec select(Mask mask, const Vec& yes, const Vec& no) {
  return Vec(hn::IfThenElse(mask.raw, yes.raw, no.raw));
}

struct Quat {
  HWY_INLINE Quat() : raw(hn::Zero(Tag())) {}
  HWY_INLINE explicit Quat(Four parts) : raw(parts) {}
  HWY_INLINE Quat(Real real, const Vec& imaginary) : raw(with_fourth(imaginary.raw, real.raw)) {}
  HWY_INLINE Quat(const glm::quat& q) : raw(hn::LoadU(Tag(), &q.x)) {}

  union {
    Four raw;
    Vec v;
    PackedPart<3> w;
  };
};

HWY_INLINE Quat operator+(const Quat& a, const Quat& b) { return Quat(hn::Add(a.raw, b.raw)); }
HWY_INLINE Quat operator*(const Quat& a, Real b) { return Quat(hn::Mul(a.raw, b.raw)); }
HWY_INLINE Quat operator*(const Quat& a, const Quat& b) {
  const Quat by_x(negated<false, true, false, true>(hn::Shuffle0123(b.raw)));
  const Quat by_y(negated<false, false, true, true>(hn::Shuffle1032(b.raw)));
  const Quat by_z(negated<true, false, false, true>(hn::Shuffle2301(b.raw)));
  return (b * a.w + by_x * a.v.x) + (by_y * a.v.y + by_z * a.v.z);
}
HWY_INLINE Quat conjugate(const Quat& q) { return Quat(negated<true, true, true, false>(q.raw)); }
HWY_INLINE Real dot(const Quat& a, const Quat& b) { return sum_of(hn::Mul(a.raw, b.raw)); }
HWY_INLINE Quat select(Mask mask, const Quat& yes, const Quat& no) {
  return Quat(hn::IfThenElse(mask.raw, yes.raw, no.raw));
}

HWY_INLINE Vec load_vec(const float* x) { return Vec(x); }
HWY_INLINE Quat load_quat(const float* x) { return Quat(hn::LoadU(Tag(), x)); }
HWY_INLINE void store(const Vec& v, float* x) {
  hn::StoreU(hn::LowerHalf(v.raw), hn::Half<Tag>(), x);
  x[2] = plain(v.z);
}
HWY_INLINE void store(const Quat& q, float* x) { hn::StoreU(q.raw, Tag(), x); }
HWY_INLINE bool any_negative(const Vec& v) {
  return any(Mask{hn::FirstN(Tag(), 3)} & (Real(v.raw) < 0.0F));
}

HWY_INLINE glm::vec3 plain(const Vec& v) {
  glm::vec3 result;
  store(v, &result.x);
  return result;
}
HWY_INLINE glm::quat plain(const Quat& q) {
  glm::quat result;
  store(q, &result.x);
  return result;
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
