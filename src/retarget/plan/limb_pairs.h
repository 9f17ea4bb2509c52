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
float hand_ratio(const Setup& setup, Side side, float scale);

/// The underside of a foot, as offsets along the ankle's axes.
struct SoleShape {
  SoleShape(const RigData& rig, const Foot& foot);

  /// How far above its support the ankle is when the foot just touches it.
  [[nodiscard]] float clearance(const glm::quat& rotation) const;

  glm::vec3 heel{0.0F};
  glm::vec3 ball{0.0F};
  glm::vec3 along = kForward;  ///< From heel to ball.
  glm::quat unalign = kIdentity;
  float ball_height = 0.0F;
  float ankle_radius = 0.0F;
  const Lump* skin = nullptr;
  bool is_rigid = false;  ///< It has no toes to bend, and rolls on its skin.
  float give = 0.0F;      ///< How far its skin may sink in.
  bool has_ankle = true;
};

/// A target foot, and the source foot whose leg drives its leg.
struct FootPair {
  const Foot* target = nullptr;
  int source = 0;  ///< Index into the source's feet.
  const Chain* chain = nullptr;
  SoleShape sole;
  SoleShape source_sole;
  std::optional<Limb> leg;  ///< Only for a biped's that bends.
};

/// Those whose IK weight is above zero.
std::vector<FootPair> pair_feet(const Setup& setup, const Pairing& pairing);

}  // namespace understudy
