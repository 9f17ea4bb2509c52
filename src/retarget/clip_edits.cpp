#include "retarget/clip_edits.h"

#include "core/filters.h"
#include "core/math.h"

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

}  // namespace

Clip trimmed(Clip clip, const Span& frames) {
  each_channel(clip, [&](auto& values) {
    values.resize(frames.last + 1);
    values.erase(values.begin(), values.begin() + frames.first);
  });
  clip.frame_count = frames.size();
  return clip;
}

Clip smoothed(Clip clip, float seconds) {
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
