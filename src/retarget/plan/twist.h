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

float follow_wild_roll(float previous, float angle, float half_swing_cosine);

/// The roll that goes on from `previous`, given a gauge's reading.
inline float follow_roll(float previous, float angle, float half_swing_cosine) {
  constexpr float kCosineOf80Degrees = 0.17364818F;
  const bool tame = half_swing_cosine > kCosineOf80Degrees && std::abs(angle - previous) < kPi;
  return tame ? angle : follow_wild_roll(previous, angle, half_swing_cosine);
}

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
