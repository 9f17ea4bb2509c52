// Measures slide, penetration, pops and other faults of any clip. docs/checking.md has the methods.
#pragma once
#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "understudy/character.h"

namespace understudy {

namespace measure {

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
  Pop,
  Tear,
  BodyTouchGap,
};

inline constexpr int kFigureCount = static_cast<int>(Figure::BodyTouchGap) + 1;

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
  std::string_view help;  ///< What may mend it. It names settings: see `spell`.

  [[nodiscard]] float judged(const Reading& reading) const {
    return by_worst ? reading.worst() : reading.mean();
  }
};

const FigureInfo& info(Figure figure);

/// Departures from the default limits; an empty value lifts one.
using Limits = std::map<Figure, std::optional<float>>;

/// Reads "slide=2" or "drift=off". Throws Error.
void set_limit(Limits& limits, std::string_view assignment);

/// One figure of a clip, with its limit.
struct Measurement {
  Figure figure = Figure::Slide;
  Reading result;
  std::optional<Reading> source;  ///< The same figure of the source itself.
  std::optional<float> limit;     ///< In the figure's unit.

  [[nodiscard]] float value() const { return info(figure).judged(result); }
  [[nodiscard]] bool passes() const { return !limit || value() <= *limit; }
};

struct Assessment {
  std::vector<Measurement> measurements;  ///< Only those that could be measured, in Figure's order.
  bool in_place = false;
  int first_frame =
      0;  ///< The readings count from this frame of the clip; 1 after a calibration pose.
  int arm_vertices = 0;  ///< What the body penetration is a percentage of.
  std::vector<std::string> notes;

  [[nodiscard]] const Measurement* find(Figure figure) const;
  [[nodiscard]] bool passes() const;
};

}  // namespace measure

/// A clip on its character. All of it must outlive the call that takes it.
struct Playback {
  const Asset& asset;
  const Rig& rig;
  const Clip& clip;
  // For a result, as in Retargeted.
  std::span<const Transform> removed_travel;
  const Clip* unclosed_source = nullptr;
  bool in_fixed_scene = false;
};

/// `clip` is that of `made`, or the same as it was read back from a file.
[[nodiscard]] inline Playback playback_of(const Asset& asset, const Rig& rig, const Clip& clip,
                                          const Retargeted& made) {
  return {asset,
          rig,
          clip,
          made.removed_travel,
          made.unclosed_source ? &*made.unclosed_source : nullptr,
          made.in_fixed_scene};
}

struct CheckOptions {
  bool with_skin = true;  ///< The skin takes some hundred times as long as the joints.
  measure::Limits limits;
};

/// Some figures need the `source`; give Retargeted::edited_source if there is one. Throws Error.
[[nodiscard]] measure::Assessment check_motion(const Playback& result,
                                               const std::optional<Playback>& source = {},
                                               const CheckOptions& options = {});

/// A finished file, ours or not, and its source.
struct Review {
  std::filesystem::path result;
  std::filesystem::path source;  ///< May be empty.
  std::string clip;              ///< Empty for those that we made, or else all that have motion.
  std::string source_clip;       ///< Empty for the one that the result was made from.
  RigChoice rig;
  RigChoice source_rig{.key = "source_rig"};
  /// How the result was cut, timed and moved, in place of what it says itself.
  Settings edits;
};

struct CheckedClip {
  std::string name;
  int frames = 0;
  FrameRate rate;
  measure::Assessment assessment;
};

/// Measures the clips of a file, each beside the clip that it was made from. Throws Error.
[[nodiscard]] std::vector<CheckedClip> check_clips(const Review& review,
                                                   const measure::Limits& limits = {});

}  // namespace understudy
