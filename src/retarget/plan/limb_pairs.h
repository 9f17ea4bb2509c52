// Which arm and which foot of the source drives which of the target.
#pragma once

#include "retarget/plan/pairing.h"
#include "rig/anatomy.h"

namespace understudy {

/// A target arm and the source arm that drives it.
struct ArmPair {
  Limb target;
  Limb source;
};

/// The arms that are whole in both rigs and paired with their own kind; the left comes first.
std::vector<ArmPair> pair_arms(const Setup& setup, const Pairing& pairing);

/// The touch setting; a hand that the user pins in the scene is not drawn away from there.
float touch_weight(const Settings& settings, Side side);

/// The size of the target's hand over the source's.
float hand_ratio(const Setup& setup, Side side, const Motion& motion);

/// As offsets along the ankle's axes.
struct FootPoints {
  FootPoints(const RigData& rig, const Foot& foot);

  glm::vec3 heel;
  glm::vec3 ball;
  glm::vec3 along;  ///< The sole from heel to ball.
  glm::quat unalign;
  float ball_height;
  float ankle_radius;
  std::vector<glm::vec3> rim;
};

/// A target foot, and the source foot whose leg drives its leg.
struct FootPair {
  const Foot* target = nullptr;
  int source = 0;  ///< Index into the source's feet.
  const Chain* chain = nullptr;
  FootPoints points;
  FootPoints source_points;
  std::optional<Limb> leg;  ///< None for an animal's.
};

/// Those whose IK weight is above zero.
std::vector<FootPair> pair_feet(const Setup& setup, const Pairing& pairing);

/// A target leg that lacks joints, and the source foot whose leg drives it.
struct ShortLegPair {
  const ShortLeg* target = nullptr;
  const Foot* source = nullptr;
  float weight = 1.0F;
};

std::vector<ShortLegPair> pair_short_legs(const Setup& setup, const Pairing& pairing);

/// Per frame, in world space.
struct FootPath {
  const FootPair* pair = nullptr;
  std::vector<glm::vec3> ankles;
  std::vector<glm::quat> rotations;
  std::vector<glm::quat> toe_rotations;
  std::vector<float> planted;  ///< 1 or 0.
  std::vector<float> room;     ///< How far the foot could go down before it meets the floor.
};

}  // namespace understudy
