// Changes to a clip that need no knowledge of its skeleton.
#pragma once
#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include "math/filters.h"
#include "understudy/clip.h"
#include "understudy/settings.h"

namespace understudy {

/// Throws Error unless `trim` has the form of Settings::trim.
void check_trim(const std::string& trim);

/// The frames of `clip` that Settings::trim names. Throws Error if it has none of them.
Span frames_to_keep(const std::string& trim, const Clip& clip);

/// The ends of such a range, in a clip of any length.
std::pair<double, double> seconds_in(const std::string& trim, FrameRate rate);

Clip trimmed(Clip clip, const Span& frames);

/// `frame_count` frames, each `step` of the clip's own after the one before, but none later than
/// its frame `latest`. Between its frames the motion is curved, and past the last it carries on,
/// unless it is stepped.
Clip resampled(Clip clip, int frame_count, double step, double latest = INFINITY);

/// What the settings call a clip. A rule may have its name in another letter case, unless that is
/// the very name of one of `siblings`, the clips of its file.
std::string renamed(const std::string& name, const Settings& settings,
                    std::span<const std::string> siblings = {});

/// The first frame of each pose of a stepped clip.
std::vector<int> step_frames(const Clip& clip);
/// `clip` with its joints moving evenly from each of `steps` to the next.
Clip with_inbetweens(Clip clip, std::span<const int> steps);
/// The reverse: the joints keep their places from each of `steps` until the next.
void hold_steps(Clip& clip, std::span<const int> steps);

template <typename Value>
void hold_steps(std::vector<Value>& values, std::span<const int> steps) {
  for (int frame = 1; frame < std::ssize(values); ++frame) {
    if (!std::ranges::binary_search(steps, frame)) values[frame] = values[frame - 1];
  }
}

/// Takes the jitter out of every track by averaging over `seconds` to either side, in a way that
/// keeps the height of peaks.
Clip smoothed(Clip clip, float seconds);

}  // namespace understudy
