// The rules of foot locking. The offline solver applies them to a whole stance, and the live one
// from step to step.
#pragma once
#include <algorithm>

#include "math/math.h"

namespace understudy {

/// A source foot that creeps further than this in one contact slides on purpose; in leg lengths.
inline constexpr float kMostCreep = 0.12F;
/// Likewise for a flat foot that turns.
inline constexpr float kMostSwivel = 12.0F * kDegree;

/// Which points of a foot are held in one frame.
struct FootContact {
  bool heel = false;
  bool ball = false;

  [[nodiscard]] bool any() const { return heel || ball; }
  [[nodiscard]] bool flat() const { return heel && ball; }
};

enum class Pivot : std::uint8_t { None, Heel, Ball };

/// The point that must stay where it is from one frame to the next.
inline Pivot pivot_between(FootContact before, FootContact now) {
  if (before.ball && now.ball) return Pivot::Ball;
  return before.heel && now.heel ? Pivot::Heel : Pivot::None;
}

/// The pitch and yaw to add to a sole, so that it lies flat and keeps its heading.
inline glm::vec2 flattening(float pitch, float yaw_error) {
  return {-pitch, std::clamp(yaw_error, -kMostSwivel, kMostSwivel)};
}

}  // namespace understudy
