// The user's fixes. They reshape the transferred poses and the feet's goals before the solver runs,
// so that it keeps the contacts with them.
#pragma once
#include "retarget/fixes/timed_fix.h"
#include "retarget/solver/goals.h"

namespace understudy {

struct RetargetPlan;

class Fixer {
 public:
  Fixer(const RetargetPlan& plan, const SourceClock& clock, Motion& motion);

  /// All but the legs, whose feet stay where they are. Throws Error if a hand is pinned on a prop
  /// that it holds.
  void shape_body();
  /// `goals` has those of the own frames, foot by foot within each; or none, for FK.
  void shape_legs(std::span<FootGoal> goals);
  /// From 0 to 1: how far the user has taken the hand away from what it touches.
  [[nodiscard]] float release(Side side, int frame) const;
  /// Likewise, off what it leans on. A hand that is only moved aside stays down.
  [[nodiscard]] float lift(Side side, int frame) const;
  void add_pins(int frame, std::vector<Pin>& pins) const;
  /// Hand poses, and the turns of the joints of that stage.
  void shape_tracks(TurnStage stage, std::span<Track> tracks) const;

 private:
  struct PinnedHand {
    const TimedFix* timed = nullptr;
    std::vector<BodyPoint> anchors;  ///< Per frame.
  };

  [[nodiscard]] TurnStage stage_of(int node) const;
  void shape_joint(const TimedFix& timed);
  void pin_hand(const TimedFix& timed);
  [[nodiscard]] float taken_away(Side side, int frame, bool upwards) const;

  const RetargetPlan& plan_;
  const RigData& rig_;
  Motion& motion_;
  Span own_;                     ///< As it was before the motion was cropped.
  std::vector<TimedFix> fixes_;  ///< From the trunk outwards.
  std::vector<PinnedHand> pinned_;
};

}  // namespace understudy
