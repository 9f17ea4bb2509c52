// Where a figure's joints are. The skeleton, the mesh and the walk are all made from this.
#pragma once
#include <array>

#include "base/slots.h"
#include "math/math.h"
#include "samples/figure.h"

namespace understudy::samples {

/// The left side of the body at rest, in world space and metres.
struct Landmarks {
  float unit = 1.0F;       ///< What a metre of the average adult has become.
  float foot_unit = 1.0F;  ///< The same for the feet, and so on.
  float hand_unit = 1.0F;
  float head_unit = 1.0F;
  glm::vec3 hips, neck, head, crown;
  std::array<glm::vec3, 4> arm;  ///< Clavicle, shoulder, elbow, wrist.
  std::array<glm::vec3, 5> leg;  ///< Hip, knee, ankle, ball, tip of the toes.
  glm::vec3 heel;                ///< On the floor.
  glm::quat arm_drop;            ///< From the T-pose to the rest.
  std::array<std::array<glm::vec3, kFingerJointCount + 1>, kFingerCount> fingers;

  [[nodiscard]] float leg_length() const { return leg[0].y - leg[2].y; }
};

struct Anatomy {
  Landmarks at;
  Skeleton skeleton;
  Pose world;  ///< The rest.
  FigureJoints joints;
};

Anatomy make_anatomy(const FigureSpec& spec);

/// What a point or turn of the left side is on `side`.
inline glm::vec3 mirrored(Side side, const glm::vec3& left) {
  return side == Side::Right ? glm::vec3(-left.x, left.y, left.z) : left;
}
inline glm::quat mirrored(Side side, const glm::quat& left) {
  return side == Side::Right ? through_mirrors(left, {-1.0F, 1.0F, 1.0F}) : left;
}

inline glm::quat turn(const glm::vec3& axis, float degrees) {
  return glm::angleAxis(degrees * kDegree, axis);
}

}  // namespace understudy::samples
