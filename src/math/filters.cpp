#include "math/filters.h"

#include "math/simd/series.h"

namespace understudy {
namespace {

/// With the first and the last value repeated `reach` times more.
std::vector<float> with_held_ends(std::span<const float> values, int width, int reach) {
  std::vector<float> padded(values.size() + (std::size_t{2} * width * reach));
  auto next = padded.begin();
  for (int step = 0; step < reach; ++step) next = std::copy_n(values.begin(), width, next);
  next = std::copy(values.begin(), values.end(), next);
  for (int step = 0; step < reach; ++step) next = std::copy_n(values.end() - width, width, next);
  return padded;
}

}  // namespace

void blur_floats(std::span<float> values, int width, float radius) {
  const auto reach = static_cast<int>(std::ceil(radius));
  if (reach < 1 || values.empty()) return;
  std::vector<float> weights((2 * reach) + 1);
  float total = 0.0F;
  for (int step = -reach; step <= reach; ++step) {
    const float fraction = static_cast<float>(step) / (radius + 1.0F);
    total += weights[step + reach] =
        (1.0F - (fraction * fraction)) * (1.0F - (fraction * fraction));
  }
  for (float& weight : weights) weight /= total;
  weighted_sums(with_held_ends(values, width, reach), weights, width, values);
}

std::vector<float> envelope(const std::vector<float>& values, float radius) {
  if (values.empty()) return values;
  const auto reach = static_cast<int>(std::ceil(radius));
  std::vector<float> most(values.size());
  running_greatest(with_held_ends(values, 1, reach), (2 * reach) + 1, most);
  return blurred(std::move(most), radius);
}

}  // namespace understudy
