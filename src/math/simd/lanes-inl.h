// Numbers that hold one value per lane, so that a kernel reads like plain code.
// A source file that defines UNDERSTUDY_ONE_LANE gets the same with a single lane.
#if defined(UNDERSTUDY_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_LANES_INL_H
#undef UNDERSTUDY_LANES_INL_H
#else
#define UNDERSTUDY_LANES_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <span>

#ifdef UNDERSTUDY_ONE_LANE
#define UNDERSTUDY_LANES HWY_NAMESPACE::inline one_lane
#else
#define UNDERSTUDY_LANES HWY_NAMESPACE::inline many_lanes
#endif

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {
namespace hn = hwy::HWY_NAMESPACE;

#ifdef UNDERSTUDY_ONE_LANE
// The one value fills a short vector: Highway's own single lanes do not fuse multiply and add.
using Tag = hn::CappedTag<float, 4>;
inline constexpr int kMostLanes = 1;
#else
using Tag = hn::CappedTag<float, 16>;
inline constexpr int kMostLanes = 16;
#endif
inline constexpr int kLanes = std::min(static_cast<int>(hn::MaxLanes(Tag())), kMostLanes);

/// The alignment is stated, since containers are compiled for the baseline and would not know it.
struct alignas(sizeof(hn::Vec<Tag>)) Real {
  Real() = default;
  HWY_INLINE Real(hn::Vec<Tag> lanes) : raw(lanes) {}
  HWY_INLINE Real(float value) : raw(hn::Set(Tag(), value)) {}

  hn::Vec<Tag> raw;
};

struct Mask {
  hn::Mask<Tag> raw;
};

HWY_INLINE Real operator+(Real a, Real b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Real operator-(Real a, Real b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Real operator*(Real a, Real b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Real operator/(Real a, Real b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Real operator-(Real a) { return hn::Neg(a.raw); }
HWY_INLINE Mask operator<(Real a, Real b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Real a, Real b) { return b < a; }
HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask.raw); }
HWY_INLINE bool all(Mask mask) { return hn::AllTrue(Tag(), mask.raw); }
HWY_INLINE Real select(Mask mask, Real yes, Real no) {
  return hn::IfThenElse(mask.raw, yes.raw, no.raw);
}

HWY_INLINE Real min(Real a, Real b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Real max(Real a, Real b) { return hn::Max(a.raw, b.raw); }
HWY_INLINE Real clamp(Real a, Real low, Real high) { return min(max(a, low), high); }
HWY_INLINE Real abs(Real a) { return hn::Abs(a.raw); }
HWY_INLINE Real sqrt(Real a) { return hn::Sqrt(a.raw); }
HWY_INLINE Real round(Real a) { return hn::Round(a.raw); }
HWY_INLINE Real mix(Real a, Real b, Real share) { return a + ((b - a) * share); }
/// `a`, negated where `sign` is negative.
HWY_INLINE Real times_sign(Real a, Real sign) {
  return hn::Xor(a.raw, hn::And(sign.raw, hn::SignBit(Tag())));
}
HWY_INLINE Real smoothstep(Real low, Real high, Real value) {
  const Real share = clamp((value - low) / (high - low), 0.0F, 1.0F);
  return share * share * (3.0F - (2.0F * share));
}

/// The value in the first lane.
HWY_INLINE float plain(Real value) { return hn::GetLane(value.raw); }

HWY_INLINE Real exp(Real a) { return hn::Exp(Tag(), a.raw); }
HWY_INLINE Real tanh(Real a) { return hn::Tanh(Tag(), clamp(a, -20.0F, 20.0F).raw); }
HWY_INLINE Real asin(Real a) { return hn::Asin(Tag(), a.raw); }

/// After Abramowitz and Stegun, 4.4.49; good to the last bit or two.
HWY_INLINE Real atan2(Real y, Real x) {
  constexpr float kHalfTurn = std::numbers::pi_v<float>;
  const Real ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-37F);
  const Real r2 = ratio * ratio;
  const Real r4 = r2 * r2;
  const Real low =
      (-0.3333314528F + (0.1999355085F * r2)) + (r4 * (-0.1420889944F + (0.1065626393F * r2)));
  const Real high =
      (-0.0752896400F + (0.0429096138F * r2)) + (r4 * (-0.0161657367F + (0.0028662257F * r2)));
  Real angle = ratio + (ratio * r2 * (low + (r4 * r4 * high)));
  angle = select(abs(y) > abs(x), (kHalfTurn / 2.0F) - angle, angle);
  return times_sign(select(x < 0.0F, kHalfTurn - angle, angle), y);
}

struct SineAndCosine {
  Real sine;
  Real cosine;
};

/// Both at once, in a third of the steps that Highway takes for the two: Taylor's series, for an
/// angle that is brought to within a quarter turn of zero. For angles of a few turns at most.
HWY_INLINE SineAndCosine sine_and_cosine(Real angle) {
  constexpr float kHalfTurn = std::numbers::pi_v<float>;
  const Real halves = round(angle * (1.0F / kHalfTurn));
  const Real a = angle - (halves * kHalfTurn);
  const Real a2 = a * a;
  const Real a4 = a2 * a2;
  const Real sine =
      (1.0F - (a2 * (1.0F / 6))) + (a4 * (((1.0F / 120) - (a2 * (1.0F / 5040))) +
                                          (a4 * ((1.0F / 362880) - (a2 * (1.0F / 39916800.0F))))));
  const Real cosine =
      (1.0F - (a2 * 0.5F)) +
      (a4 * (((1.0F / 24) - (a2 * (1.0F / 720))) +
             (a4 * ((1.0F / 40320) - (a2 * (1.0F / 3628800)) + (a4 * (1.0F / 479001600.0F))))));
  const Real sign = 1.0F - (2.0F * abs(halves - (2.0F * round(0.5F * halves))));
  return {sign * a * sine, sign * cosine};
}

HWY_INLINE Real load(const float* values) {
  return kLanes == 1 ? Real(*values) : Real(hn::LoadU(Tag(), values));
}
HWY_INLINE void store(Real value, float* values) {
  if constexpr (kLanes == 1) {
    *values = plain(value);
  } else {
    hn::StoreU(value.raw, Tag(), values);
  }
}

#ifndef UNDERSTUDY_ONE_LANE
HWY_INLINE Mask first_lanes(int count) { return {hn::FirstN(Tag(), std::min(count, kLanes))}; }

/// The values of a series for the lanes from `at` on. Lanes past its end repeat its last value.
template <typename Value>
class LanesIn {
 public:
  HWY_INLINE LanesIn(std::span<const Value> series, int at) : first_(&series[at]) {
    const int left = static_cast<int>(series.size()) - at;
    if (HWY_LIKELY(left >= kLanes)) return;
    for (int lane = 0; lane < kLanes; ++lane) padded_[lane] = first_[std::min(lane, left - 1)];
    first_ = padded_.data();
  }
  [[nodiscard]] HWY_INLINE const float* floats() const {
    return reinterpret_cast<const float*>(first_);
  }

 private:
  const Value* first_;
  std::array<Value, kLanes> padded_;
};

/// Likewise for writing. What goes to lanes past the end is dropped.
template <typename Value>
class LanesOut {
 public:
  HWY_INLINE LanesOut(std::span<Value> series, int at)
      : first_(&series[at]), left_(static_cast<int>(series.size()) - at) {}
  HWY_INLINE ~LanesOut() {
    if (HWY_UNLIKELY(is_short())) std::copy_n(padded_.begin(), left_, first_);
  }
  HWY_INLINE float* floats() {
    return reinterpret_cast<float*>(is_short() ? padded_.data() : first_);
  }

 private:
  [[nodiscard]] HWY_INLINE bool is_short() const { return left_ < kLanes; }

  Value* first_;
  int left_;
  std::array<Value, kLanes> padded_;
};

HWY_INLINE Real load(std::span<const float> series, int at) {
  return load(LanesIn(series, at).floats());
}
HWY_INLINE void store(Real value, std::span<float> series, int at) {
  store(value, LanesOut(series, at).floats());
}
#endif

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
