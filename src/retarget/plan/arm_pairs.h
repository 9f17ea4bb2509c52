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

}  // namespace understudy
