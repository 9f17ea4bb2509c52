#pragma once
#include <map>
#include <span>
#include <vector>

#include "rig/rig_data.h"
#include "understudy/check.h"

namespace understudy::measure {

inline constexpr float kHumanLeg = 0.85F;  ///< Metres.

/// The frames at which a clip is looked at.
struct Timing {
  double first_frame = 0.0;  ///< Of the clip.
  FrameRate rate;
  int frame_count = 0;
};

/// A clip on its body: upright, scaled to legs of kHumanLeg, with the floor at y = 0.
/// What it is made from must outlive it.
class Performance {
 public:
  /// `travel`, if given, moves the whole character on each frame; see Retargeted::removed_travel.
  Performance(const Asset& asset, const Rig& rig, const Clip& clip,
              std::span<const Transform> travel = {});

  /// The same clip at other times, and turned by `heading` radians about the vertical.
  [[nodiscard]] Performance retimed(const Timing& timing, float heading = 0.0F) const;

  [[nodiscard]] const Asset& asset() const { return *asset_; }
  [[nodiscard]] const RigData& rig() const { return *rig_; }
  [[nodiscard]] const Mapping& mapping() const { return rig_->mapping; }
  [[nodiscard]] const Clip& clip() const { return *clip_; }
  [[nodiscard]] int frame_count() const { return timing_.frame_count; }
  [[nodiscard]] FrameRate rate() const { return timing_.rate; }
  /// The clip's own frame that is nearest to `frame`.
  [[nodiscard]] int clip_frame(int frame) const;

  /// Frames in about 1/30 s. Differences are taken over this step, so that rates compare.
  [[nodiscard]] int step() const;
  [[nodiscard]] float step_seconds() const;

  /// World poses: the body standing, and at a frame.
  [[nodiscard]] const Pose& standing() const { return standing_; }
  [[nodiscard]] Pose pose(int frame) const;
  /// Only for the joints of limb_joints and for the toes, whose paths are kept.
  [[nodiscard]] const glm::vec3& position(int node, int frame) const {
    return paths_[node].at(frame);
  }
  [[nodiscard]] bool has_path(int node) const { return node != kNoNode && !paths_[node].empty(); }
  /// How far a wrist, an ankle or an animal's foot has turned from standing.
  [[nodiscard]] const glm::quat& delta(int limb_end, int frame) const {
    return deltas_.at(limb_end)[frame];
  }
  /// Between the hip joints.
  [[nodiscard]] const glm::vec3& hips(int frame) const { return hips_[frame]; }
  [[nodiscard]] float standing_hips() const { return standing_hips_; }  ///< Their height.

 private:
  [[nodiscard]] double exact_frame(int frame) const;
  [[nodiscard]] Pose at_human_size(Pose world, const glm::quat& rotation) const;
  /// These two set `nodes` of `world` in model space. Parents must be listed before children.
  void pose_on_key(std::span<const int> nodes, int clip_frame, Pose& world) const;
  void pose_at(std::span<const int> nodes, int frame, Pose& world) const;
  void trace();

  const Asset* asset_;
  const RigData* rig_;
  const Clip* clip_;
  std::span<const Transform> travel_;
  Timing timing_;
  glm::quat heading_{1.0F, 0.0F, 0.0F, 0.0F};
  float floor_ = 0.0F;  ///< Its height in model space.
  Pose standing_;
  float standing_hips_;
  std::vector<std::vector<glm::vec3>> paths_;  ///< By node; empty for most.
  std::vector<glm::vec3> hips_;
  std::map<int, std::vector<glm::quat>> deltas_;
};

/// At most `most` of the numbers below `count`, evenly spread.
std::vector<int> spread_over(int count, int most);

inline constexpr float kCentimetres = 100.0F;  ///< In a metre.

/// Holds only what could be measured.
using Readings = std::map<Figure, Reading>;

}  // namespace understudy::measure
