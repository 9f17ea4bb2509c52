#include <algorithm>
#include <cmath>
#include <optional>

#include "base/limits.h"
#include "formats/gltf/read/parts.h"
#include "understudy/clip.h"

namespace understudy::gltf {
namespace {

using Times = std::span<const float>;

/// In frames. It allows for times rounded to milliseconds, and for an hour's worth of float error.
constexpr double kOffGrid = 0.07;
/// Keys spaced more widely than this rate are more likely thinned out than sampled so.
constexpr double kDenseRate = 19.5;

bool on_grid(Times times, const FrameRate& rate) {
  return std::ranges::all_of(times, [&](double time) {
    const double frame = (time - times.front()) * rate.per_second();
    return std::abs(frame - std::round(frame)) < kOffGrid;
  });
}

/// Exporters often add a last key at the clip's very end, off the grid of the others.
Times without_odd_end(Times times) {
  return times.size() > 4 ? times.first(times.size() - 1) : times;
}

/// The whole or NTSC rate at which the closest keys are one frame apart, if all keys fit it.
std::optional<FrameRate> rate_of_spacing(Times times) {
  constexpr double kSameInstant = 1.5e-3;  // Seconds. Such pairs of keys make a step.
  std::vector<double> gaps;
  for (std::size_t key = 1; key < times.size(); ++key) {
    const double gap = static_cast<double>(times[key]) - times[key - 1];
    if (gap > kSameInstant) gaps.push_back(gap);
  }
  if (gaps.empty()) return std::nullopt;
  // Each gap sharpens the estimate with which the next longer one is counted in frames.
  std::ranges::sort(gaps);
  double seconds = 0.0;
  double frames = 0.0;
  for (const double gap : gaps) {
    frames += frames > 0.0 ? std::round(gap * frames / seconds) : 1.0;
    seconds += gap;
  }
  if (frames / seconds < 9.5) return std::nullopt;
  const FrameRate whole{static_cast<int>(std::lround(frames / seconds)), 1};
  const FrameRate snapped = snap_frame_rate(frames / seconds);
  if (snapped.denominator == 1001 && on_grid(times, snapped)) return snapped;
  return on_grid(times, whole) ? std::optional(whole) : std::nullopt;
}

/// The rate of the dense clip with the most keys.
std::optional<FrameRate> rate_of_file(std::span<const std::vector<float>> key_times) {
  std::optional<FrameRate> best;
  std::size_t most = 2;
  for (const Times times : key_times) {
    if (times.size() <= most) continue;
    const std::optional<FrameRate> rate = rate_of_spacing(without_odd_end(times));
    if (!rate || rate->per_second() < kDenseRate) continue;
    best = rate;
    most = times.size();
  }
  return best;
}

FrameRate choose_rate(Times times, const std::optional<FrameRate>& of_file) {
  const std::optional<FrameRate> own = rate_of_spacing(times);
  const bool fits_file = of_file && on_grid(times, *of_file);
  // Two keys are no evidence of a rate, unless they are too close for the file's.
  if (times.size() <= 2 && of_file && (fits_file || !own)) return *of_file;
  if (own && own->per_second() >= kDenseRate) return *own;
  if (fits_file) return *of_file;
  if (own && times.size() > 3) return *own;
  for (const int common : {30, 24, 25, 60, 50, 120}) {
    if (on_grid(times, {common, 1})) return {common, 1};
  }
  return {};
}

}  // namespace

std::vector<Timing> infer_timings(std::span<const std::vector<float>> key_times) {
  const std::optional<FrameRate> of_file = rate_of_file(key_times);
  std::vector<Timing> timings;
  for (const Times times : key_times) {
    const Times regular = without_odd_end(times);
    const FrameRate rate = choose_rate(regular, of_file);
    const double seconds = static_cast<double>(times.back()) - times.front();
    const double frames = std::round(seconds * rate.per_second()) + 1.0;
    limits::kFrames.check(frames);
    timings.push_back({.rate = rate,
                       .frame_count = static_cast<int>(frames),
                       .start = times.front(),
                       .slack = (on_grid(regular, rate) ? kOffGrid : 1e-3) / rate.per_second()});
  }
  return timings;
}

}  // namespace understudy::gltf
