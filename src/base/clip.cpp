#include "understudy/clip.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/clip_check.h"
#include "base/fail.h"
#include "base/limits.h"
#include "math/simd/series.h"

namespace understudy {

Pose Clip::pose_at(const Skeleton& skeleton, int frame) const {
  Pose pose = skeleton.rest_pose();
  for (std::size_t node = 0; node < std::min(pose.size(), tracks.size()); ++node) {
    const Track& track = tracks[node];
    if (!track.translations.empty()) pose[node].translation = track.translations.at(frame);
    if (!track.rotations.empty()) pose[node].rotation = track.rotations.at(frame);
    if (!track.scales.empty()) pose[node].scale = track.scales.at(frame);
  }
  return pose;
}

FrameRate snap_frame_rate(double per_second) {
  if (!std::isfinite(per_second) || per_second < 0.001 || per_second > kFastestRate) {
    fail(ErrorKind::Malformed, "a rate of {} frames a second cannot be right", per_second);
  }
  // NTSC rates are 0.1% under whole ones, so they get the tighter tolerance.
  for (const int whole : {24, 30, 48, 60, 120}) {
    const FrameRate ntsc{whole * 1000, 1001};
    if (std::abs(per_second / ntsc.per_second() - 1.0) < 2e-4) return ntsc;
  }
  const double whole = std::round(per_second);
  if (std::abs(per_second - whole) < 0.005 * per_second) return {static_cast<int>(whole), 1};
  const auto thousandths = static_cast<int>(std::lround(per_second * 1000.0));
  const int divisor = std::gcd(thousandths, 1000);
  return {thousandths / divisor, 1000 / divisor};
}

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
