#include "edit/clip_edits.h"

#include <optional>
#include <type_traits>

#include "base/fail.h"
#include "base/text.h"
#include "math/filters.h"
#include "math/math.h"

namespace understudy {
namespace {

/// Adds the blur of what the blur took away, so that steady curves pass unchanged.
template <typename Value>
void smooth_values(std::vector<Value>& values, float radius) {
  const std::vector<Value> coarse = blurred(values, radius);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= coarse[i];
  values = blurred(values, radius);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += coarse[i];
}

/// Calls `change` with each list of values that the clip has.
template <typename Change>
void each_channel(Clip& clip, const Change& change) {
  for (Track& track : clip.tracks) {
    if (!track.translations.empty()) change(track.translations);
    if (!track.rotations.empty()) change(track.rotations);
    if (!track.scales.empty()) change(track.scales);
  }
  for (Curve& curve : clip.curves) change(curve.values);
}

/// The value at a frame that need not be whole, on a Catmull-Rom curve.
template <typename Value>
Value curved_at(const std::vector<Value>& values, double frame) {
  const int last = static_cast<int>(values.size()) - 1;
  // Past either end, the last three values go on as a parabola.
  const auto at = [&](int index) {
    const int end = std::clamp(index, 0, last);
    if (index == end || last < 2) return values[end];
    const int inward = index < 0 ? 1 : -1;
    return ((values[end] - values[end + inward]) * 3.0F) + values[end + (2 * inward)];
  };
  const auto before = static_cast<int>(frame);
  const auto u = static_cast<float>(frame - before);
  const Value from = at(before);
  const Value chord = at(before + 1) - from;
  // A hold stays a hold, and a jump between two holds does not overshoot.
  if (glm::length(chord) == 0.0F) return from;
  const Value lead = from - at(before - 1) - chord;
  const Value trail = chord - (at(before + 2) - at(before + 1));
  return from + (chord * u) + (((lead * (1.0F - u)) + (trail * u)) * (0.5F * u * (1.0F - u)));
}

struct TrimEnd {
  double value = 0.0;
  bool in_seconds = false;

  [[nodiscard]] double frame(FrameRate rate) const {
    return std::round(in_seconds ? value * rate.per_second() : value);
  }
};

std::pair<TrimEnd, TrimEnd> parse_trim(const std::string& trim) {
  const auto parse = [](std::string_view text, double unstated) -> std::optional<TrimEnd> {
    if (text.empty()) return TrimEnd{unstated};
    const bool in_seconds = text.ends_with('s');
    const auto value = parse_number(text.substr(0, text.size() - (in_seconds ? 1 : 0)));
    if (!value || *value < 0.0 || (!in_seconds && *value != std::round(*value))) return {};
    return TrimEnd{*value, in_seconds};
  };
  const std::string_view text = trim.empty() ? std::string_view(":") : trim;
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    const auto from = parse(text.substr(0, colon), 0.0);
    const auto to = parse(text.substr(colon + 1), INFINITY);
    if (from && to && (from->in_seconds != to->in_seconds || from->value <= to->value)) {
      return {*from, *to};
    }
  }
  fail(ErrorKind::Usage,
       "trim is '{}', but must be FROM:TO in rising order, as whole frames (10:40) or seconds "
       "(0.5s:2s)",
       trim);
}

}  // namespace

void check_trim(const std::string& trim) { parse_trim(trim); }

std::pair<double, double> seconds_in(const std::string& trim, FrameRate rate) {
  const auto [from, to] = parse_trim(trim);
  return {from.frame(rate) / rate.per_second(), to.frame(rate) / rate.per_second()};
}

Span frames_to_keep(const std::string& trim, const Clip& clip) {
  const auto [from, to] = parse_trim(trim);
  const double first = from.frame(clip.rate);
  const double last = std::min(to.frame(clip.rate), clip.frame_count - 1.0);
  if (first > last) {
    fail(ErrorKind::Usage,
         "trim '{}' leaves nothing of clip '{}', which has frames 0:{} ({:.3g} s)", trim, clip.name,
         clip.frame_count - 1, clip.seconds());
  }
  return {static_cast<int>(first), static_cast<int>(last)};
}

Clip resampled(Clip clip, int frame_count, double step, double latest) {
  constexpr double kOnFrame = 1e-4;
  for (Track& track : clip.tracks) make_continuous(track.rotations);
  each_channel(clip, [&](auto& values) {
    std::remove_reference_t<decltype(values)> samples(frame_count);
    for (int frame = 0; frame < frame_count; ++frame) {
      const double at = std::min(frame * step, latest);
      const auto held = std::min(static_cast<std::size_t>(at + kOnFrame), values.size() - 1);
      samples[frame] = clip.stepped ? values[held] : curved_at(values, at);
    }
    values = std::move(samples);
  });
  for (Track& track : clip.tracks) {
    for (glm::quat& rotation : track.rotations) rotation = glm::normalize(rotation);
  }
  clip.frame_count = frame_count;
  return clip;
}

std::string renamed(const std::string& name, const Settings& settings,
                    std::span<const std::string> siblings) {
  const auto nearest = find_named(settings.rename, name, &Rename::from);
  const bool fits =
      nearest != settings.rename.end() && std::ranges::count(siblings, nearest->from) == 0;
  const std::string& spelling = fits ? nearest->from : name;
  for (const Rename& rule : settings.rename) {
    if (!rule.from.empty() && rule.from != spelling) continue;
    std::string result;
    for (const char letter : rule.to) result += letter == '*' ? name : std::string(1, letter);
    return result;
  }
  return name;
}

Clip trimmed(Clip clip, const Span& frames) {
  each_channel(clip, [&](auto& values) {
    values.resize(frames.last + 1);
    values.erase(values.begin(), values.begin() + frames.first);
  });
  clip.frame_count = frames.size();
  return clip;
}

std::vector<int> step_frames(const Clip& clip) {
  std::vector<int> steps{0};
  for (int frame = 1; frame < clip.frame_count; ++frame) {
    const auto changes = [frame](const auto& values) {
      return !values.empty() && values[frame] != values[frame - 1];
    };
    const auto moves = [&](const Track& track) {
      return changes(track.rotations) || changes(track.translations);
    };
    if (std::ranges::any_of(clip.tracks, moves)) steps.push_back(frame);
  }
  return steps;
}

Clip with_inbetweens(Clip clip, std::span<const int> steps) {
  const auto fill = [&](auto& values) {
    for (std::size_t step = 1; step < steps.size() && !values.empty(); ++step) {
      const int from = steps[step - 1];
      const int to = steps[step];
      for (int frame = from + 1; frame < to; ++frame) {
        const float share = static_cast<float>(frame - from) / static_cast<float>(to - from);
        values[frame] = (values[from] * (1.0F - share)) + (values[to] * share);
      }
    }
  };
  for (Track& track : clip.tracks) {
    make_continuous(track.rotations);
    fill(track.rotations);
    fill(track.translations);
    for (glm::quat& rotation : track.rotations) rotation = glm::normalize(rotation);
  }
  return clip;
}

void hold_steps(Clip& clip, std::span<const int> steps) {
  for (Track& track : clip.tracks) {
    hold_steps(track.rotations, steps);
    hold_steps(track.translations, steps);
  }
  clip.stepped = true;
}

Clip smoothed(Clip clip, float seconds) {
  clip.stepped = false;
  const auto radius = static_cast<float>(seconds * clip.rate.per_second());
  for (Track& track : clip.tracks) {
    smooth_values(track.translations, radius);
    make_continuous(track.rotations);
    smooth_values(track.rotations, radius);
    for (glm::quat& rotation : track.rotations) rotation = glm::normalize(rotation);
  }
  return clip;
}

}  // namespace understudy
