// glTF states no frame rate, so it is inferred from where the keys sit.
#pragma once
#include <span>
#include <vector>

#include "understudy/clip.h"

namespace understudy::gltf {

struct Timing {
  FrameRate rate;
  int frame_count = 1;
  double start = 0.0;  ///< The file's time at frame 0, in seconds.
  double slack = 0.0;  ///< A key within this many seconds of a frame is that frame's value.
};

/// One timing for each clip of a file, from its sorted, distinct key times (at least one).
std::vector<Timing> infer_timings(std::span<const std::vector<float>> key_times);

}  // namespace understudy::gltf
