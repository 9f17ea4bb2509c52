// Tells from the source's latest poses when its heels and balls are held on the ground.
#pragma once
#include <vector>

#include "retarget/live/belt.h"
#include "retarget/motion.h"
#include "retarget/scene/contact_limits.h"

namespace understudy {

/// Follows one heel or ball.
class Footfall {
 public:
  explicit Footfall(int delay_steps) : steps_(delay_steps + 1) {}

  /// Takes the newest step. The first of all fills the whole delay.
  /// `belt` is the floor's velocity.
  void observe(const glm::vec3& position, const glm::vec3& belt, float seconds, float most_speed,
               bool can_bear, bool first);

  [[nodiscard]] const glm::vec3& velocity() const { return velocity_; }

  /// Whether the point is slow in the newest step.
  [[nodiscard]] bool slow() const { return steps_.back().slow; }
  /// Whether it is held in the delayed one.
  [[nodiscard]] bool held() const { return held_; }

 private:
  struct Step {
    float seconds = 0.0F;
    bool slow = false;  ///< On the way into this step.
    bool can_bear = false;
  };

  [[nodiscard]] bool still(std::size_t step) const;

  std::vector<Step> steps_;  ///< From the delayed one to the newest.
  glm::vec3 position_{0.0F};
  glm::vec3 velocity_{0.0F};
  bool held_ = false;
};

/// Follows all feet of the source, and the floor that they stand on.
class Footfalls {
 public:
  Footfalls(const RigData& source, int delay_steps);

  /// `soles` has one per foot.
  void observe(std::span<const SoleSample> soles, const glm::vec3& hips, float seconds, bool first);

  /// How far the floor lies above the rig's own; captured floors are seldom where they should be.
  [[nodiscard]] float level() const { return level_; }
  /// The velocity of the floor under a walk on the spot, and else zero.
  [[nodiscard]] glm::vec3 belt() const { return size_ * belt_.velocity(); }
  [[nodiscard]] bool heel_held(int foot) const { return heels_[foot].held(); }
  [[nodiscard]] bool ball_held(int foot) const { return balls_[foot].held(); }

 private:
  ContactLimits limits_;
  float size_;
  std::vector<Footfall> heels_;
  std::vector<Footfall> balls_;
  Belt belt_;
  glm::vec3 hips_{0.0F};
  float level_ = 0.0F;
  float evidence_ = 0.0F;  ///< Seconds that the level is a mean over.
};

}  // namespace understudy
