// The .take file: a stream's frames as they came, one after another, so that a file that ends
// anywhere holds all that came before. docs/streaming.md gives the layout.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "rig/humanoid.h"

namespace understudy::capture {

/// The sender's own origin, above the hips. It follows the slots.
inline constexpr int kRootBone = kAllSlotCount;
inline constexpr int kStreamedBones = kAllSlotCount + 1;
inline constexpr int kMostStreamedShapes = 1024;

/// On the bone above, in a humanoid that has no rotations in its T-pose.
struct BoneSample {
  int bone = 0;
  glm::vec3 position{0.0F};  ///< Zero from a sender that has only rotations.
  glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
};

struct WeightSample {
  int shape = 0;  ///< In the order in which the names first came.
  float value = 0.0F;
};

/// What came of one frame. Any of it may have been lost.
struct StreamedFrame {
  double arrival = 0.0;         ///< Seconds by our clock.
  std::optional<double> clock;  ///< By the sender's.
  std::vector<BoneSample> bones;
  std::vector<WeightSample> weights;
};

/// The local transform of the hips, with the root's in it. `standing` is the height of hips that
/// come with no position.
Transform streamed_hips(const BoneSample& root, const BoneSample& hips, float standing);

/// Turns frames into the bytes to append.
class RecordingWriter {
 public:
  /// `timecode` is the time of day at which `arrival` is 0, in seconds.
  static std::string header(double timecode);
  /// `shapes` are all the names so far.
  void append(const StreamedFrame& frame, std::span<const std::string> shapes, std::string& bytes);

 private:
  std::size_t named_ = 0;
  std::array<glm::vec3, kStreamedBones> positions_{};
};

}  // namespace understudy::capture
