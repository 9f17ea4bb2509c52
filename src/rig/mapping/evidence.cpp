#include "rig/mapping/evidence.h"

#include <cmath>

namespace understudy::mapping {

const Weights& fitted_weights() {
  static constexpr Weights kFitted = [] {
    Weights weights{};
    std::size_t at = 0;
    for (const Cue& cue : kCues) weights[at++] = cue.weight;
    for (const Proportion& proportion : kProportions) {
      weights[at++] = proportion.below;
      weights[at++] = proportion.above;
    }
    return weights;
  }();
  return kFitted;
}

void Evidence::measure(Row<kProportions> proportion, float ratio) {
  const Proportion& row = kProportions[proportion.index];
  add_at(kCues.size() + (2 * proportion.index) + (ratio < row.usual ? 0 : 1),
         misfit(ratio, row.usual, row.spread));
}

float misfit(float ratio, float usual, float spread) {
  constexpr float kMostExtreme = 1e3F;
  // The comparison also catches 0/0.
  const float bounded = ratio < kMostExtreme ? std::max(ratio, 1.0F / kMostExtreme) : kMostExtreme;
  const float deviations = std::log(bounded / usual) / spread;
  return std::log(1.0F + (deviations * deviations));
}

std::vector<float> probabilities(std::span<const float> scores, float caution) {
  const float best = std::ranges::max(scores);
  std::vector<float> shares;
  shares.reserve(scores.size());
  float total = 0.0F;
  for (const float score : scores) total += shares.emplace_back(std::exp((score - best) / caution));
  for (float& share : shares) share /= total;
  return shares;
}

}  // namespace understudy::mapping
