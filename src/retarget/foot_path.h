// Plans where a foot goes: the source's scaled path, held still in contacts and kept above the
// floor (after Kovar, Schreiner and Gleicher, "Footskate cleanup", 2002).
#pragma once
#include "retarget/pairing.h"

namespace understudy {

/// A target foot, and the source foot whose leg drives its leg.
struct FootPair {
  const Foot* target = nullptr;
  int source = 0;  ///< Index into the source's feet.
  const Chain* chain = nullptr;
};

/// Those whose IK weight is above zero.
std::vector<FootPair> pair_feet(const Setup& setup, const Pairing& pairing);

/// Per frame, in world space.
struct FootPath {
  FootPair pair;
  std::vector<glm::vec3> ankles;
  std::vector<glm::quat> rotations;
  std::vector<glm::quat> toe_rotations;
  std::vector<bool> planted;
  std::vector<float> room;  ///< How far the foot could go down before it meets the floor.
};

FootPath plan_foot(const Setup& setup, const FootPair& pair, const Motion& motion);

}  // namespace understudy
