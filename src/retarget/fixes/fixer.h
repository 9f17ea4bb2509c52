// The user's fixes. They reshape the transferred poses and the feet's goals before the solver runs,
// so that it keeps the contacts with them.
#pragma once
#include "retarget/solver/goals.h"
#include "retarget/solver/solver_plan.h"

namespace understudy {

/// A fix on the target, with its weight in each frame of a motion.
struct TimedFix {
  const Fix* fix = nullptr;
  int node = kNoNode;
  std::optional<Slot> slot;
  std::vector<float> weights;
  int first = 0;  ///< The first frame in which it is strongest.

  /// Its turn in a frame, about the axes of the aligned pose.
  [[nodiscard]] glm::quat turn_at(int frame) const;
};

/// Throws Error if a fix names what the character lacks, or asks what its joint cannot do.
void check_fixes(const RigData& rig, std::span<const Fix> fixes);

/// Where a result's frames lie in its source.
struct SourceClock {
  FrameRate rate;  ///< The source's.
  int first_frame = 0;
};

class Fixer {
 public:
  Fixer(const SolverPlan& plan, const SourceClock& clock, Motion& motion);

  /// All but the legs, whose feet stay where they are.
  void shape_body();
  /// `goals` has those of the own frames, foot by foot within each; or none, for FK.
  void shape_legs(std::span<FootGoal> goals);
  /// From 0 to 1: how far the user has taken the hand away from what it touches.
  [[nodiscard]] float release(Side side, int frame) const;
  void add_pins(int frame, std::vector<Pin>& pins) const;
  /// Hand poses, and the turns of joints that the solver does not have.
  void shape_tracks(std::span<Track> tracks) const;

 private:
  void turn_joint(const TimedFix& timed, int frame);
  void move_joint(const TimedFix& timed, int frame);
  void pin_hand(const TimedFix& timed);
  void fix_foot(const TimedFix& timed, std::span<FootGoal> goals);
  [[nodiscard]] std::vector<FootGoal*> goals_of(const TimedFix& timed,
                                                std::span<FootGoal> goals) const;

  const SolverPlan& plan_;
  const RigData& rig_ = plan_.setup.target;
  Motion& motion_;
  Span own_;  ///< As it was before the motion was cropped.
  std::vector<TimedFix> fixes_;
  std::vector<bool> has_row_;                                                ///< For each of those.
  std::vector<std::pair<const TimedFix*, std::vector<BodyPoint>>> anchors_;  ///< Per frame.
};

/// Blends the hand's fingers into the pose by `weights`, one for each frame.
void pose_hand(const RigData& rig, Side side, HandPose pose, std::span<const float> weights,
               std::span<Track> tracks);

}  // namespace understudy
