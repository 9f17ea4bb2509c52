// Kernels over plain series of floats.
#pragma once
#include <span>

namespace understudy {

/// For values that are made of floats alone.
template <typename Value>
std::span<const float> as_floats(std::span<const Value> values) {
  return {reinterpret_cast<const float*>(values.data()), values.size_bytes() / sizeof(float)};
}

/// `result[i]` becomes the sum of `weights[k] * values[i + k * step]`.
void weighted_sums(std::span<const float> values, std::span<const float> weights, int step,
                   std::span<float> result);

/// `result[i]` becomes the greatest of the `count` values from `values[i]` on.
void running_greatest(std::span<const float> values, int count, std::span<float> result);

/// Whether every value is a number, and small enough to be squared.
bool all_ordinary(std::span<const float> values);

}  // namespace understudy
