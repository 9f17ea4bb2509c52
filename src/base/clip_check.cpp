#include "base/clip_check.h"

#include "base/fail.h"
#include "base/limits.h"
#include "math/simd/series.h"

namespace understudy {
namespace {

template <typename Vector>
bool fits(const std::vector<Vector>& values, int frame_count) {
  return values.empty() ||
         (std::ssize(values) == frame_count && all_ordinary(as_floats<Vector>(values)));
}

}  // namespace

int first_unsound_track(const Clip& clip) {
  const int frames = clip.frame_count;
  for (int node = 0; node < std::ssize(clip.tracks); ++node) {
    const Track& track = clip.tracks[node];
    if (!fits(track.translations, frames) || !fits(track.rotations, frames) ||
        !fits(track.scales, frames)) {
      return node;
    }
  }
  return kNoNode;
}

void check_clip(const Clip& clip, const Skeleton& skeleton) {
  if (clip.frame_count < 1 || clip.rate.numerator < 1 || clip.rate.denominator < 1) {
    fail(ErrorKind::Usage, "clip '{}' has no frames or no rate", clip.name);
  }
  limits::kFrames.check(clip.frame_count);
  if (clip.tracks.size() != skeleton.nodes.size()) {
    fail(ErrorKind::Usage,
         "clip '{}' has {} tracks for {} nodes, so it belongs to another skeleton", clip.name,
         clip.tracks.size(), skeleton.nodes.size());
  }
  const auto refuse = [&](const std::string& name) {
    fail(ErrorKind::Usage, "clip '{}' lacks one finite value a frame for '{}'", clip.name, name);
  };
  if (const int node = first_unsound_track(clip); node != kNoNode)
    refuse(skeleton.nodes[node].name);
  for (const Curve& curve : clip.curves) {
    if (curve.values.empty() || !fits(curve.values, clip.frame_count)) refuse(curve.name);
  }
}

}  // namespace understudy
