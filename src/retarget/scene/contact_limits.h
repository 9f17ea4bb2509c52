// When a point of the source counts as held on the ground. Offline and live go by the same limits.
#pragma once
#include "rig/rig_data.h"

namespace understudy {

/// The constants are in leg lengths and seconds.
class ContactLimits {
 public:
  /// Shorter contacts are dropped, and shorter gaps in a contact are filled.
  static constexpr float kLeastSeconds = 0.06F;
  static constexpr float kFlickerSeconds = 0.07F;
  /// A sole that stands within this of the rig's floor shows where the floor really is.
  static constexpr float kNearFloor = 0.15F;
  static constexpr float kSameLevel = 0.04F;

  /// `noise` is the jitter of the source's feet.
  explicit ContactLimits(const RigData& source, float noise = 0.0F)
      : size_(source.size),
        share_(source.mapping.plan == BodyPlan::Biped ? kWalkingShare : kPawShare),
        highest_((kHighest * source.size) + (2.0F * noise)),
        level_((kLevel * source.size) + (2.0F * noise)) {}

  /// A slower point is still, under a body that moves at `pace`.
  [[nodiscard]] float speed_at(float pace) const {
    const float running = smoothstep(kWalkingPace * size_, kRunningPace * size_, pace);
    return std::max(kSpeed * size_, glm::mix(share_, kRunningShare, running) * pace);
  }

  [[nodiscard]] bool is_low(float height) const {
    return height < highest_ && height > -kDeepest * size_;
  }
  /// `heel_rise` is the heel's height over the ball's.
  [[nodiscard]] bool ball_can_bear(float height, float heel_rise) const {
    return is_low(height) && heel_rise > -kRaisedToes * level_;
  }
  [[nodiscard]] bool heel_can_bear(float height, float heel_rise, float lean) const {
    return is_low(height) && heel_rise < level_ && lean < kMostLean;
  }

 private:
  static constexpr float kSpeed = 0.2F;
  /// A runner's foot is down too briefly to come to a full stop between frames, and a paw rolls
  /// over its last joint. So they may keep these shares of the body's speed.
  static constexpr float kWalkingShare = 0.14F;
  static constexpr float kPawShare = 0.3F;
  static constexpr float kRunningShare = 0.35F;
  static constexpr float kWalkingPace = 2.0F;
  static constexpr float kRunningPace = 4.5F;
  static constexpr float kHighest = 0.06F;
  static constexpr float kDeepest = 0.2F;
  static constexpr float kLevel = 0.02F;  ///< Heel and ball within this of one another lie flat.
  static constexpr float kRaisedToes = 2.5F;  ///< Of that.
  static constexpr float kMostLean = 0.6F;    ///< A sine.

  float size_;
  float share_;
  float highest_;
  float level_;
};

}  // namespace understudy
