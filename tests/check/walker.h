#pragma once
#include "check/metrics/comparison.h"
#include "math/math.h"
#include "rig/rig_data.h"
#include "samples/walk.h"

namespace understudy::test {

/// A generated figure with a faultless walk, for tests to spoil. Its joints are unrotated at rest
/// and the hips are its top joint.
struct Walker {
  explicit Walker(const samples::WalkSpec& walk = {}, const samples::FigureSpec& figure = {})
      : asset(samples::make_figure(figure)),
        joints(samples::figure_joints(figure)),
        clip(samples::make_walk(figure, walk).clip) {}

  [[nodiscard]] Track& track(Slot slot) { return clip.tracks[joints.node(slot)]; }
  [[nodiscard]] Playback playback() const { return {asset, rig, clip}; }
  [[nodiscard]] measure::Performance performance() const { return {asset, rig, clip}; }

  /// Adds `offset(seconds)`, in metres at human size, to the whole body.
  template <typename Offset>
  void move(const Offset& offset) {
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      track(Slot::Hips).translations[frame] +=
          offset(static_cast<float>(clip.rate.seconds_at(frame))) * RigData::of(rig).size / 0.85F;
    }
  }

  /// Replaces the walk with one frame of the rest pose.
  void stand() { clip = {"stand", {}, 1, std::vector<Track>(asset.skeleton.nodes.size())}; }

  Asset asset;
  samples::FigureJoints joints;
  Rig rig{asset};
  Clip clip;
};

inline measure::Assessment assess(const Walker& result, const Walker& source,
                                  const CheckOptions& options = {false}) {
  return check_motion(result.playback(), source.playback(), options);
}

inline measure::Assessment assess(const Walker& result, const CheckOptions& options = {false}) {
  return check_motion(result.playback(), {}, options);
}

/// Throws, and so fails the test, if the figure was not measured.
inline measure::Measurement measurement(const measure::Assessment& assessment,
                                        measure::Figure figure) {
  if (const measure::Measurement* found = assessment.find(figure)) return *found;
  throw std::runtime_error(std::string(info(figure).name) + " was not measured");
}

}  // namespace understudy::test
