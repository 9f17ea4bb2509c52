// Lets the ops see a looping clip as endless, so that their corrections match across its seam.
#pragma once
#include "retarget/motion.h"

namespace understudy {

/// Whether the last frame repeats the first, apart from a rotation and travel over the floor.
bool ends_as_it_starts(const RigData& rig, const Clip& clip);

/// Sets `motion.own`. If the source ends as it starts, repeats it on either side of that.
void extend_loop(const RigData& source, Motion& motion);

/// Drops the frames outside `motion.own`, and the series that the ops went by.
void crop_to_own(Motion& motion);

/// Makes the cropped target's last pose repeat its first exactly; the ops leave it a hair off.
void seal_loop(const RigData& target, Motion& motion);

/// The frame of the clip, counted from 0, that a frame of the motion shows.
int own_frame(const Motion& motion, int frame);

/// Fills in the frames outside `motion.own` from those that they repeat.
template <typename Value>
void repeat_loop(std::vector<Value>& values, const Motion& motion) {
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    if (!motion.own.holds(frame))
      values[frame] = values[motion.own.first + own_frame(motion, frame)];
  }
}

/// What stands for all of `values` in `span`: their mean, or, across a loop's seam, the value
/// there, which is the same seen from either end.
template <typename Value>
Value typical(const std::vector<Value>& values, const Span& span, const Motion& motion) {
  for (const int seam : {motion.own.first, motion.own.last}) {
    if (motion.loops() && span.holds(seam)) return values[seam];
  }
  const Value& first = values[span.first];
  Value sum = first * 0.0F;
  for (int frame = span.first; frame <= span.last; ++frame) sum += values[frame] - first;
  return first + (sum / static_cast<float>(span.size()));
}

}  // namespace understudy
