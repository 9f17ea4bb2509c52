// Filters over the frames of a clip. None of them lags, but for `easing`.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace understudy {

/// Frames from `first` to `last`, inclusive.
struct Span {
  int first = 0;
  int last = 0;

  [[nodiscard]] int size() const { return last - first + 1; }
  [[nodiscard]] bool holds(int frame) const { return frame >= first && frame <= last; }
};

/// One per frame. Bytes, since they are several times as fast as the bits of a vector<bool>.
using Flags = std::vector<std::uint8_t>;

/// The runs of values that are not zero.
template <typename Flag>
std::vector<Span> runs_of(const std::vector<Flag>& flags) {
  std::vector<Span> runs;
  const auto count = static_cast<int>(flags.size());
  for (int frame = 0; frame < count; ++frame) {
    const int first = frame;
    while (frame < count && flags[frame] != Flag{}) ++frame;
    if (frame > first) runs.push_back({first, frame - 1});
  }
  return runs;
}

/// `blurred`, in place, for values of `width` floats each.
void blur_floats(std::span<float> values, int width, float radius);

/// A bell-shaped mean over `radius` frames to either side; the ends are held. A value is made of
/// floats alone.
template <typename Value>
std::vector<Value> blurred(std::vector<Value> values, float radius) {
  constexpr int kWidth = sizeof(Value) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)
  blur_floats({reinterpret_cast<float*>(values.data()), values.size() * kWidth}, kWidth, radius);
  return values;
}

/// A smooth curve that is nowhere below `values`.
std::vector<float> envelope(const std::vector<float>& values, float radius);

/// Spreads each change of more than `most` from one frame to the next out to either side. Where
/// there is none, the vectors stay exactly as they are.
template <typename Vector>
void limit_slew(std::span<Vector> values, float most) {
  const auto is_steep = [most](const Vector& one, const Vector& other) {
    return dot(other - one, other - one) > most * most;
  };
  if (std::ranges::adjacent_find(values, is_steep) == values.end()) return;
  // Midway between one curve that lags behind them, and one that runs ahead.
  std::vector<Vector> ahead(values.begin(), values.end());
  const auto follow = [&](const Vector& from, Vector& to) {
    if (is_steep(from, to)) to = from + (normalize(to - from) * most);
  };
  for (std::size_t at = 1; at < values.size(); ++at) follow(values[at - 1], values[at]);
  for (std::size_t at = values.size() - 1; at > 0; --at) follow(ahead[at], ahead[at - 1]);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = (values[at] + ahead[at]) / 2.0F;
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

/// The share of the way that something goes in `seconds`, when `lag` takes it 63% of the way.
inline float easing(float seconds, float lag) { return 1.0F - std::exp(-seconds / lag); }

}  // namespace understudy
