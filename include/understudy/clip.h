// Motion as plain data.
#pragma once
#include <string>
#include <vector>

#include "understudy/skeleton.h"

namespace understudy {

/// Frames per second as a ratio, so that 29.97 is exactly 30000/1001.
struct FrameRate {
  int numerator = 30;
  int denominator = 1;

  [[nodiscard]] double per_second() const { return static_cast<double>(numerator) / denominator; }
  [[nodiscard]] double seconds_at(int frame) const {
    return static_cast<double>(frame) * denominator / numerator;
  }
  friend bool operator==(const FrameRate&, const FrameRate&) = default;
};

/// The rate that a rounded figure stands for: 120.0048 is 120, and 29.97 is 30000/1001.
/// Throws Error unless it lies between 0.001 and 10,000 frames a second.
[[nodiscard]] FrameRate snap_frame_rate(double per_second);

/// The local motion of one node. Each part has one value per frame, or none to stay at rest.
struct Track {
  std::vector<glm::vec3> translations;
  std::vector<glm::quat> rotations;
  std::vector<glm::vec3> scales;
  /// The frames that a file needs as keys, rising from the first to the last; none means all.
  /// The values between them lie on straight lines and shortest arcs.
  std::vector<int> keys;
  /// Radians by which a format that interpolates otherwise between keys may stray from those arcs.
  float key_slack = 0.0F;

  [[nodiscard]] bool empty() const {
    return translations.empty() && rotations.empty() && scales.empty();
  }
};

/// The weight of a blend shape or an expression, one value per frame; 1 is the full shape.
struct Curve {
  std::string name;
  std::vector<float> values;
};

/// Uniformly sampled motion. Frame 0 is at time 0, and a pose is a clip of one frame.
struct Clip {
  std::string name;
  FrameRate rate;
  int frame_count = 0;
  std::vector<Track> tracks;  ///< One per node of the skeleton.
  std::vector<Curve> curves;  ///< For the blend shapes of those names.
  /// How a retargeted clip was made from its source, or empty. The text is Understudy's own. FBX
  /// and glTF files keep it with the clip, so that the two can be lined up again.
  std::string provenance;
  /// Each frame is held until the next, as in stop motion. FBX and glTF files keep this.
  bool stepped = false;
  /// The time of frame 0 in its source file, in seconds: a capture's timecode, or else about 0.
  double timecode = 0.0;

  /// From the first frame to the last.
  [[nodiscard]] double seconds() const {
    return frame_count > 0 ? rate.seconds_at(frame_count - 1) : 0.0;
  }
  /// The local pose at `frame`, with `skeleton`'s rest wherever the clip has no values.
  /// `frame` must be from 0 to `frame_count` - 1.
  [[nodiscard]] Pose pose_at(const Skeleton& skeleton, int frame) const;
};

/// Throws Error unless `clip` has a track per node of `skeleton`, and finite values for each frame.
void check_clip(const Clip& clip, const Skeleton& skeleton);

}  // namespace understudy
