#include "formats/capture/samples.h"

#include <cmath>

#include "base/limits.h"
#include "math/statistics.h"

namespace understudy::capture {

double usual_step(std::span<const double> times) {
  std::vector<float> steps;
  for (std::size_t at = 1; at < times.size(); ++at)
    steps.push_back(static_cast<float>(times[at] - times[at - 1]));
  if (steps.empty()) return 0.0;
  // The mean of those near the median, in which a clock's rounding cancels.
  const float middle = percentile(steps, 0.5F);
  double sum = 0.0;
  int count = 0;
  for (const float step : steps) {
    if (std::abs(step - middle) > 0.4F * middle) continue;
    sum += step;
    ++count;
  }
  return count > 0 ? sum / count : middle;
}

FrameRate rate_of_step(double seconds) {
  constexpr double kFastestCapture = 480.0;
  if (!(seconds > 0.0)) return {};
  const double measured = std::clamp(1.0 / seconds, kSlowestRate, kFastestCapture);
  for (const int usual : {24, 25, 30, 50, 60, 90, 100, 120}) {
    if (std::abs(measured - usual) < 0.02 * usual) return {usual, 1};
  }
  return {static_cast<int>(std::lround(measured)), 1};
}

std::vector<float> weights_on_frames(const Samples<float>& samples, double start, FrameRate rate,
                                     int frames) {
  std::vector<float> weights = samples.on_frames(start, rate, frames);
  const auto [least, most] = std::ranges::minmax(samples.values);
  for (float& weight : weights) weight = std::clamp(weight, least, most);
  return weights;
}

}  // namespace understudy::capture
