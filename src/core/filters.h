// Filters over the frames of a clip. None of them lags.
#pragma once
#include <algorithm>
#include <cmath>
#include <vector>

namespace understudy {

/// Frames from `first` to `last`, inclusive.
struct Span {
  int first = 0;
  int last = 0;

  [[nodiscard]] int size() const { return last - first + 1; }
  [[nodiscard]] bool holds(int frame) const { return frame >= first && frame <= last; }
};

/// The runs of true values.
inline std::vector<Span> runs_of(const std::vector<bool>& flags) {
  std::vector<Span> runs;
  for (int frame = 0; frame < std::ssize(flags); ++frame) {
    if (!flags[frame]) continue;
    if (runs.empty() || runs.back().last != frame - 1) runs.push_back({frame, frame});
    runs.back().last = frame;
  }
  return runs;
}

/// A bell-shaped mean over `radius` frames to either side; the ends are held.
template <typename Value>
std::vector<Value> blurred(const std::vector<Value>& values, float radius) {
  const auto reach = static_cast<int>(std::ceil(radius));
  if (reach < 1 || values.empty()) return values;
  std::vector<float> weights;
  float total = 0.0F;
  for (int step = -reach; step <= reach; ++step) {
    const float place = static_cast<float>(step) / (radius + 1.0F);
    total += weights.emplace_back((1.0F - (place * place)) * (1.0F - (place * place)));
  }
  const auto last = static_cast<int>(values.size()) - 1;
  std::vector<Value> result(values.size());
  for (int frame = 0; frame <= last; ++frame) {
    Value sum = values[frame] * 0.0F;
    for (int step = -reach; step <= reach; ++step) {
      sum += values[std::clamp(frame + step, 0, last)] * weights[step + reach];
    }
    result[frame] = sum / total;
  }
  return result;
}

/// A smooth curve that is nowhere below `values`.
inline std::vector<float> envelope(const std::vector<float>& values, float radius) {
  const auto reach = static_cast<std::ptrdiff_t>(std::ceil(radius));
  std::vector<float> most(values.size());
  for (std::ptrdiff_t frame = 0; frame < std::ssize(values); ++frame) {
    most[frame] =
        *std::max_element(values.begin() + std::max<std::ptrdiff_t>(frame - reach, 0),
                          values.begin() + std::min(frame + reach + 1, std::ssize(values)));
  }
  return blurred(most, radius);
}

/// Fills the frames between the `known` spans: each edge's value fades to zero over `frames`, or
/// into the next edge's if that is nearer. Its slope carries on at first, so that there is no kink.
template <typename Value>
void fade_between(std::vector<Value>& values, const std::vector<Span>& known, float frames) {
  const auto fade = [&](int edge, int direction, float room, bool has_slope) {
    const float length = std::min(std::max(frames, 1.0F), room);
    const float carry = std::min(length, frames / 3.0F);
    const Value slope = values[edge] - values[has_slope ? edge - direction : edge];
    for (int step = 1; static_cast<float>(step) < length; ++step) {
      const int frame = edge + (direction * step);
      if (frame < 0 || frame >= std::ssize(values)) break;
      const auto time = static_cast<float>(step);
      const float u = time / length;
      const float left = std::max(1.0F - (time / carry), 0.0F);
      values[frame] +=
          (values[edge] * (1.0F - (u * u * (3.0F - (2.0F * u))))) + (slope * (time * left * left));
    }
  };
  for (std::size_t i = 0; i < known.size(); ++i) {
    const Span& span = known[i];
    const float before = i > 0 ? span.first - known[i - 1].last : frames;
    const float after = i + 1 < known.size() ? known[i + 1].first - span.last : frames;
    fade(span.first, -1, before, span.size() > 1);
    fade(span.last, 1, after, span.size() > 1);
  }
}

}  // namespace understudy
