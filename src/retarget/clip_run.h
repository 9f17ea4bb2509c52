// One clip on its way from the source to the result.
#pragma once
#include <optional>

#include "retarget/goals/clip_goals.h"
#include "retarget/plan/plan.h"
#include "retarget/scene/scene.h"

namespace understudy {

/// The constructor edits the source, the ops of order.h follow, and `finish` ends it. Its parts
/// refer to one another, so it stays where it is made.
class ClipRun {
 public:
  /// The arguments outlive it. `given` may be null.
  ClipRun(const RetargetPlan& usual, const Clip& original, const ClipContacts* given,
          const Scheduler& scheduler);
  ClipRun(const ClipRun&) = delete;
  ClipRun& operator=(const ClipRun&) = delete;

  /// `turn` is about the vertical, in radians.
  void pose_source(float turn = 0.0F);
  void measure_scale();
  void find_scene();
  void transfer();
  void space_arms();
  void apply_fixes();
  void solve(const MorePins& more_pins = {});
  void attach_props();
  void move_root();
  void bake();
  [[nodiscard]] Retargeted finish();

  [[nodiscard]] const RetargetPlan& plan() const { return plan_; }
  [[nodiscard]] Motion& motion() { return motion_; }

 private:
  [[nodiscard]] const Clip& edited() const {
    return result_.edited_source ? *result_.edited_source : original_;
  }
  const RetargetPlan* choose_plan(const RetargetPlan& usual);
  void add_notes();

  const Clip& original_;
  const ClipContacts* given_;
  Retargeted result_;
  std::optional<Footing> footing_;  ///< From the start, if it was found before the edits.
  std::optional<RetargetPlan> special_;
  const RetargetPlan& plan_;
  const Setup& setup_ = plan_.setup;
  const Settings& settings_ = plan_.settings;
  std::vector<int> steps_;  ///< Of a stepped clip.
  /// For such a clip, since a foot that jumps from pose to pose would seem planted in all of them.
  std::optional<Clip> inbetweens_;
  const Clip& clip_;
  Motion motion_;
  std::optional<Fixer> fixer_;
  std::array<std::vector<float>, 2> open_hands_;
};

}  // namespace understudy
