// Pulls hands and feet from where FK leaves them to the source's scaled place.
#pragma once
#include "retarget/pairing.h"
#include "rig/anatomy.h"

namespace understudy {

/// A target limb and the source limb that drives it.
struct LimbPair {
  Limb target;
  Limb source;
};

/// The arms and legs that are whole in both rigs and paired with their own kind.
std::vector<LimbPair> pair_limbs(const Setup& setup, const Pairing& pairing);

/// Where the ankle goes at full weight: the source's scaled place, moved sideways by the difference
/// in hip width, since a wide body does not walk on a slim one's line.
glm::vec3 foot_goal(const Setup& setup, const LimbPair& legs, const Motion& motion, int frame);

/// Where the wrist goes at full weight, in the settings' hand space.
glm::vec3 hand_goal(const Setup& setup, const LimbPair& arms, const Motion& motion, int frame);

void pull_limbs(const Setup& setup, std::span<const LimbPair> limbs, Motion& motion);

}  // namespace understudy
