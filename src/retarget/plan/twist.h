// Spreads the roll of each limb segment over its twist joints, so that the skin does not pinch.
#pragma once
#include "retarget/plan/pairing.h"

namespace understudy {

/// Measures how far one joint has rolled against another since the aligned pose. With `q` from
/// the one's rotation to the other's, the roll's half angle has the dot products with these two as
/// its cosine and sine, each times the cosine of half the swing.
struct RollGauge {
  int from = kNoNode;
  int to = kNoNode;
  glm::quat cosine = kIdentity;
  glm::quat sine = kIdentity;
};

/// The roll that twist joints take up, from one frame to the next.
class RollFollower {
 public:
  /// Takes a gauge's reading, `seconds` after the last; infinitely many for the first.
  float follow(float angle, float half_swing_cosine, float seconds) {
    constexpr float kCosineOf60Degrees = 0.5F;
    const bool is_tame = value_ == reading_ && half_swing_cosine > kCosineOf60Degrees &&
                         std::abs(angle - reading_) < kPi;
    value_ = is_tame ? angle : follow_wild(angle, half_swing_cosine, seconds);
    reading_ = angle;
    return value_;
  }

 private:
  [[nodiscard]] float follow_wild(float angle, float half_swing_cosine, float seconds) const;

  float reading_ = 0.0F;
  float value_ = 0.0F;
};

/// An upper or lower arm or leg. Its skin goes from no roll at the near end to the whole roll at
/// the far end.
struct TwistSegment {
  struct Joint {
    int node = kNoNode;
    float fraction =
        0.0F;  ///< Of its skin along the segment: 0 nearest the body, 1 at the far end.
  };

  int joint = kNoNode;
  int after = kNoNode;   ///< The next joint of the limb, which stays as it is.
  glm::vec3 axis{0.0F};  ///< In the aligned pose.
  int own_gauge = 0;
  std::optional<int> next_gauge;  ///< Of the hand or foot, for a lower segment.
  std::vector<Joint> rolled;      ///< Parents first.
};

struct Twist {
  explicit Twist(const Setup& setup);

  std::vector<RollGauge> gauges;
  std::vector<TwistSegment> segments;
};

/// Whether the twist joints have namesakes that someone has animated; that work is kept.
bool source_animates(const Setup& setup, const Pairing& pairing, const TwistSegment& segment,
                     const Frames& source);

}  // namespace understudy
