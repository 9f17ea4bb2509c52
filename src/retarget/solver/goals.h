// What one frame asks of the body. Offline and live both put it in these words.
#pragma once
#include <span>

#include "retarget/scene/posed_shape.h"
#include "retarget/solver/weights.h"

namespace understudy {

struct FootGoal {
  BodyPoint pivot;  ///< What the foot rolls about.
  glm::vec3 position{0.0F};
  float held = 0.0F;     ///< 1 while it is planted, and fading on either side.
  float flat = 0.0F;     ///< Likewise, while heel and ball both are.
  float carried = 0.0F;  ///< 1 where it is so far from its support that it goes with the hips.
  float floor = 0.0F;    ///< The height under which it may not go.
};

/// A part of the body that is drawn down onto a support, or sits on it.
struct Rest {
  BodyPart part = BodyPart::Pelvis;
  float height = 0.0F;
  weights::Strength strength{};
  bool is_borne = false;  ///< The support also pushes it up.
  bool by_joint = false;  ///< `height` is that of its joint, and not of its underside.
};

/// Keeps a point of a hand at the offset `apart` from another point.
struct Pin {
  BodyPoint point;
  BodyPoint other;  ///< With no node, a position in the world.
  glm::vec3 apart{0.0F};
  glm::vec3 normal = kUp;
  weights::Strength onto{};   ///< Along the normal. With no force, it is free that way.
  weights::Strength along{};  ///< Across it.
};

struct Goals {
  float floor = -INFINITY;         ///< The height under which no skin may go.
  std::span<const FootGoal> feet;  ///< One for each FootPair.
  std::span<const Rest> rests;
  std::span<const Pin> pins;
  Fingers fingers;
};

}  // namespace understudy
