// When a point of the source counts as held on the ground. Offline and live go by the same limits.
#pragma once
#include "rig/rig_data.h"

namespace understudy {

struct ContactLimits {
  /// Shorter contacts are dropped, and shorter gaps in a contact are filled.
  static constexpr float kLeastSeconds = 0.06F;
  static constexpr float kFlickerSeconds = 0.07F;

  /// `noise` is the jitter of the source's feet.
  explicit ContactLimits(const RigData& source, float noise = 0.0F)
      : speed(0.2F * source.size),
        share(source.mapping.plan == BodyPlan::Biped ? 0.14F : 0.3F),
        highest((0.06F * source.size) + (2.0F * noise)),
        lowest(-0.2F * source.size),
        level((0.02F * source.size) + (2.0F * noise)) {}

  [[nodiscard]] bool is_low(float height) const { return height < highest && height > lowest; }
  /// `heel_rise` is the heel's height over the ball's.
  [[nodiscard]] bool ball_can_bear(float height, float heel_rise) const {
    return is_low(height) && heel_rise > -2.5F * level;
  }
  [[nodiscard]] bool heel_can_bear(float height, float heel_rise, float lean) const {
    return is_low(height) && heel_rise < level && lean < 0.6F;
  }

  float speed;  ///< A slower point is still.
  /// A sprinter's foot is down too briefly to come to a full stop between frames, and a paw rolls
  /// over its last joint. So they may keep this share of the body's speed.
  float share;
  float highest;
  float lowest;
  float level;  ///< A heel and a ball within this of one another's height lie flat.
};

}  // namespace understudy
