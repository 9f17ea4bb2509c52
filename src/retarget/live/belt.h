// Tells from the past alone whether the source walks on the spot, and how fast.
#pragma once

#include <bit>

#include "math/filters.h"
#include "math/math.h"

namespace understudy {

/// Velocities are in leg lengths a second.
class Belt {
 public:
  /// Takes the lowest foot, while that is on the floor.
  void observe(int foot, const glm::vec3& velocity, const glm::vec3& hips_velocity, float seconds) {
    if (std::abs(velocity.y) > kLevel * glm::length(velocity) + kSlowest) return;
    const glm::vec3 over_floor = horizontal(velocity);
    const float share = easing(seconds, kLag);
    if (seconds_ == 0.0F) usual_ = over_floor;
    const float speed = glm::length(usual_);
    const bool agrees = speed > kSlowest && glm::distance(over_floor, usual_) < kTolerance * speed;
    hips_ = glm::mix(hips_, horizontal(hips_velocity), share);
    doubt_ = glm::mix(doubt_, agrees ? 0.0F : 1.0F, share);
    usual_ = glm::mix(usual_, over_floor, agrees ? share : 0.5F * share);
    if (agrees) feet_ |= 1U << static_cast<unsigned>(foot);
    seconds_ += seconds;
    if (doubt_ > kMostDoubt || glm::length(hips_) > kMostTravel * speed) {
      feet_ = 0;
      if (doubt_ > kMostDoubt) doubt_ = seconds_ = 0.0F;
    }
  }

  /// Zero until two feet have been carried along alike under hips that stay put.
  [[nodiscard]] glm::vec3 velocity() const {
    return std::popcount(feet_) >= 2 && seconds_ > kShortest ? usual_ : glm::vec3(0.0F);
  }

 private:
  static constexpr float kSlowest = 0.15F;
  static constexpr float kLevel = 0.2F;  ///< The steepest way of a foot that is on the floor.
  static constexpr float kTolerance = 0.35F;
  static constexpr float kMostTravel = 0.3F;
  static constexpr float kMostDoubt = 0.5F;
  static constexpr float kLag = 0.3F;  ///< Seconds.
  static constexpr float kShortest = 0.2F;

  glm::vec3 usual_{0.0F};
  glm::vec3 hips_{0.0F};
  float doubt_ = 0.0F;  ///< The share of the latest steps that did not agree.
  float seconds_ = 0.0F;
  unsigned feet_ = 0;  ///< A bit for each that has agreed.
};

}  // namespace understudy
