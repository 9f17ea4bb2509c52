// What is measured, and how much of it is too much. docs/checking.md gives the methods.
#pragma once
#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

namespace understudy::measure {

enum class Figure : std::uint8_t {
  Slide,
  Floating,
  FloorPenetration,
  SkinUnderFloor,
  LyingGap,
  BodyPenetration,
  BodyDepth,
  TouchGap,
  TouchOverlap,
  KneePop,
  Jitter,
  ArmError,
  LegError,
  HipHeight,
  Drift,
  LoopSeam,
  SkinLeftBehind,
};

inline constexpr int kFigureCount = static_cast<int>(Figure::SkinLeftBehind) + 1;
inline constexpr float kCentimetres = 100.0F;  ///< In a metre.

/// One figure over a clip, in the figure's unit.
class Reading {
 public:
  Reading() = default;
  /// One that was stored.
  Reading(float mean, float worst, int worst_frame, int samples)
      : sum_(static_cast<double>(mean) * samples),
        worst_(worst),
        worst_frame_(worst_frame),
        samples_(samples) {}

  void add(float value, int frame);

  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] float mean() const { return static_cast<float>(sum_ / std::max(samples_, 1)); }
  [[nodiscard]] float worst() const { return worst_; }
  [[nodiscard]] int worst_frame() const { return worst_frame_; }

 private:
  double sum_ = 0.0;
  float worst_ = 0.0F;
  int worst_frame_ = 0;
  int samples_ = 0;
};

/// Holds only what could be measured.
using Readings = std::map<Figure, Reading>;

/// For a figure that lively motion has more of, so that its limit is a multiple of the source's.
struct Baseline {
  float least = 0.0F;  ///< A calmer source counts as this.
  float usual = 0.0F;  ///< Stands in for a source that is not given.
};

struct FigureInfo {
  std::string_view name;
  std::string_view unit;
  bool by_worst = false;  ///< The limit is on the worst frame, and not on the mean.
  std::optional<float> limit;
  std::optional<Baseline> baseline;
  std::string_view help;

  [[nodiscard]] float judged(const Reading& reading) const {
    return by_worst ? reading.worst() : reading.mean();
  }
};

const FigureInfo& info(Figure figure);

/// Departures from the default limits; an empty value lifts one.
using Limits = std::map<Figure, std::optional<float>>;

/// Reads "slide=2" or "drift=off". Throws Error.
void set_limit(Limits& limits, std::string_view assignment);

}  // namespace understudy::measure
