// Finds the frames of a clip that could follow one another in a loop.
#pragma once
#include <optional>
#include <span>

#include "math/filters.h"
#include "rig/rig_data.h"

namespace understudy {

/// The widest gap, in leg lengths, that closing a loop can hide.
inline constexpr float kWidestSeam = 0.16F;

/// Compares the frames of a clip, wherever the body stands and whichever way it faces.
class FrameGaps {
 public:
  /// `frames` are two or more world poses in model space.
  FrameGaps(const RigData& rig, std::span<const Pose> frames, FrameRate rate);

  /// The root mean square distance of the joints, in leg lengths.
  [[nodiscard]] float in_pose(int one, int other) const;
  /// Likewise, plus the distance that their difference in velocity would add in a moment.
  [[nodiscard]] float in_motion(int one, int other) const;

  /// The stretch that best ends as it starts, with real motion between; none if no such one does.
  [[nodiscard]] std::optional<Span> best_cycle() const;

 private:
  [[nodiscard]] float mean_square(const std::vector<glm::vec3>& values, int one, int other) const;

  std::vector<float> headings_;
  std::vector<bool> cuts_;  ///< Per frame: the body jumps there, as between spliced takes.
  float per_second_;
  std::size_t joint_count_ = 0;
  std::vector<glm::vec3> positions_;  ///< By frame, then by joint.
  std::vector<glm::vec3> drifts_;
};

}  // namespace understudy
