#include "math/simd/series.h"

#include "math/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "math/simd/series.cpp"
#include <hwy/foreach_target.h>

#include "math/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

void weighted_sums(std::span<const float> values, std::span<const float> weights, int step,
                   std::span<float> result) {
  const auto size = static_cast<int>(result.size());
  int at = 0;
  // Four sums at a time, since each waits for its own last addition.
  for (; at + (4 * kLanes) <= size; at += 4 * kLanes) {
    std::array<Real, 4> sums{0.0F, 0.0F, 0.0F, 0.0F};
    const float* first = &values[at];
    for (const float weight : weights) {
      sums = {sums[0] + (load(first) * weight), sums[1] + (load(first + kLanes) * weight),
              sums[2] + (load(first + (2 * kLanes)) * weight),
              sums[3] + (load(first + (3 * kLanes)) * weight)};
      first += step;
    }
    for (int i = 0; i < 4; ++i) store(sums[i], &result[at + (i * kLanes)]);
  }
  for (; at < size; at += kLanes) {
    Real sum = 0.0F;
    for (int k = 0; k < std::ssize(weights); ++k) {
      sum = sum + (load(values, at + (k * step)) * weights[k]);
    }
    store(sum, result, at);
  }
}

void running_greatest(std::span<const float> values, int count, std::span<float> result) {
  for (int at = 0; at < std::ssize(result); at += kLanes) {
    Real most = load(values, at);
    for (int k = 1; k < count; ++k) most = max(most, load(values, at + k));
    store(most, result, at);
  }
}

bool all_ordinary(std::span<const float> values) {
  const auto size = static_cast<std::ptrdiff_t>(values.size());
  const auto ordinary = [](Real value) HWY_ATTR { return abs(value) < 1e18F; };
  Mask fine = first_lanes(kLanes);
  std::ptrdiff_t at = 0;
  for (; at + kLanes <= size; at += kLanes) fine = fine & ordinary(load(&values[at]));
  for (; at < size; ++at) fine = fine & ordinary(values[at]);
  return all(fine);
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

void weighted_sums(std::span<const float> values, std::span<const float> weights, int step,
                   std::span<float> result) {
  UNDERSTUDY_KERNEL(weighted_sums)(values, weights, step, result);
}

void running_greatest(std::span<const float> values, int count, std::span<float> result) {
  UNDERSTUDY_KERNEL(running_greatest)(values, count, result);
}

bool all_ordinary(std::span<const float> values) { return UNDERSTUDY_KERNEL(all_ordinary)(values); }

}  // namespace understudy
#endif
