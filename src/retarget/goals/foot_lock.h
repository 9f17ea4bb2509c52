// The rules of foot locking. The offline solver applies them to a whole stance, and the live one
// from step to step.
#pragma once
#include <algorithm>

#include "retarget/motion.h"

namespace understudy {

/// A source foot that creeps further than this in one contact slides on purpose; in leg lengths.
inline constexpr float kMostCreep = 0.12F;
/// Likewise for a flat foot that turns.
inline constexpr float kMostSwivel = 12.0F * kDegree;

/// Whether it is the heel that must stay where it is from one frame to the next, and not the ball.
inline bool pivots_on_heel(const Hold& before, const Hold& now) {
  return before.heel && now.heel && !(before.ball && now.ball);
}

/// The pitch and yaw to add to a sole, so that it lies flat and keeps its heading.
inline glm::vec2 flattening(float pitch, float yaw_error) {
  return {-pitch, std::clamp(yaw_error, -kMostSwivel, kMostSwivel)};
}

}  // namespace understudy
