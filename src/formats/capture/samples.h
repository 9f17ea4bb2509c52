// From values at the times when they were captured to one for each frame.
#pragma once
#include <algorithm>
#include <span>
#include <vector>

#include "understudy/clip.h"

namespace understudy::capture {

/// Seconds without a sample, past which nothing can be said of the way between.
inline constexpr double kLongestBridge = 0.25;
inline constexpr int kSamplesASide = 3;

/// The usual time from one of `times` to the next; 0 if there is no second.
double usual_step(std::span<const double> times);
/// The rate that such a step stands for. A clock that is a little off gives a whole one.
FrameRate rate_of_step(double seconds);

template <typename Value>
struct Samples {
  std::vector<double> times;  ///< Rising.
  std::vector<Value> values;

  /// Passes over one that is no later than the last.
  void add(double time, const Value& value) {
    if (!times.empty() && time <= times.back()) return;
    times.push_back(time);
    values.push_back(value);
  }

  /// A short gap is bridged by the polynomial through the samples on either side, and a long one by
  /// easing across. `start` is the time of frame 0.
  [[nodiscard]] std::vector<Value> on_frames(double start, FrameRate rate, int frames) const {
    constexpr double kOnFrame = 0.02;  // Frames.
    std::vector<Value> result(frames);
    std::size_t at = 0;
    for (int frame = 0; frame < frames; ++frame) {
      const double time = start + rate.seconds_at(frame);
      const double slack = kOnFrame * rate.seconds_at(1);
      while (at + 1 < times.size() && times[at + 1] <= time + slack) ++at;
      result[frame] =
          at + 1 == times.size() || time <= times[at] + slack ? values[at] : between(at, time);
    }
    return result;
  }

 private:
  [[nodiscard]] Value between(std::size_t at, double time) const {
    const double gap = times[at + 1] - times[at];
    if (gap > kLongestBridge) {
      const auto u = static_cast<float>((time - times[at]) / gap);
      return values[at] + ((values[at + 1] - values[at]) * (u * u * (3.0F - (2.0F * u))));
    }
    // A neighbour that is very close would turn its noise into a swing.
    const auto is_apart = [&](std::size_t earlier) {
      const double step = times[earlier + 1] - times[earlier];
      return step > 0.15 * gap && step <= kLongestBridge;
    };
    std::size_t first = at;
    std::size_t last = at + 1;
    for (int more = 1; more < kSamplesASide; ++more) {
      if (first == 0 || last + 1 == times.size() || !is_apart(first - 1) || !is_apart(last)) break;
      --first;
      ++last;
    }
    Value sum = values[at] * 0.0F;
    for (std::size_t one = first; one <= last; ++one) {
      double weight = 1.0;
      for (std::size_t other = first; other <= last; ++other) {
        if (other != one) weight *= (time - times[other]) / (times[one] - times[other]);
      }
      sum = sum + (values[one] * static_cast<float>(weight));
    }
    return sum;
  }
};

/// Likewise for weights, which must not swing past their samples.
std::vector<float> weights_on_frames(const Samples<float>& samples, double start, FrameRate rate,
                                     int frames);

}  // namespace understudy::capture
