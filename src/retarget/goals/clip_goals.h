// The goals of every frame of a clip, from its scene.
#pragma once
#include <optional>
#include <span>

#include "retarget/fixes/fixer.h"
#include "retarget/goals/hand_aims.h"
#include "retarget/solver/solver_plan.h"

namespace understudy {

/// Adds pins of another origin to those of an own frame of the motion.
using MorePins = std::function<void(int frame, std::vector<Pin>& pins)>;

class ClipGoals {
 public:
  /// `motion` has its holds, finger tracks and transferred poses, which the settings and the feet's
  /// paths reshape. With a `grip`, both hands keep to a prop of that scale throughout. `fixer` may
  /// be null.
  ClipGoals(const SolverPlan& plan, std::span<const Touch> touches, std::optional<float> grip,
            const MorePins& more_pins, Fixer* fixer, Motion& motion);

  /// For an own frame.
  [[nodiscard]] Goals at(int frame) const;
  /// Whether they end as they start. Those of a loop do, unless it turns about a planted foot.
  [[nodiscard]] bool loop() const;
  /// Per own frame, 1 where the hand is on the floor. Empty if it never is.
  [[nodiscard]] const std::vector<float>& on_floor(Side side) const {
    return on_floor_[index_of(side)];
  }

 private:
  /// All the touches of one kind.
  struct Lane {
    Touch kind;
    std::vector<float> weights;  ///< Per frame.
  };

  void add_lanes(std::span<const Touch> touches);
  void release_hands(const Fixer& fixer);
  void open_hands();
  void plan_feet(std::span<const Touch> touches);
  void plan_palms();
  [[nodiscard]] std::vector<HandFit> plan_fits() const;
  void add_palm(Side side, int frame);
  void add_touches(int frame, std::span<const HandFit> fits);
  [[nodiscard]] SourcePose source_at(int frame) const;

  const SolverPlan& plan_;
  Motion& motion_;
  HandAims aims_;
  std::optional<float> grip_;
  std::vector<Lane> lanes_;
  std::array<std::vector<float>, 2> on_floor_;

  /// A planted hand: the way from its transferred palm to its anchor, and how firmly it is held.
  struct Palm {
    glm::vec3 way{0.0F};
    float held = 0.0F;
    const Hold* hold = nullptr;
  };
  std::array<std::vector<Palm>, 2> palms_;

  // Per own frame. Those of a frame end where the next one's start.
  std::vector<float> floors_;
  std::vector<FootGoal> feet_;
  std::vector<Rest> rests_;
  std::vector<Pin> pins_;
  std::vector<std::pair<int, int>> starts_;  ///< In the rests and in the pins.
};

}  // namespace understudy
