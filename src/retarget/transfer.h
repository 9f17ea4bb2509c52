// Forward kinematics: turns every driven joint as its source joints turn, and places the hips.
#pragma once
#include <span>

#include "retarget/pairing.h"
#include "rig/anatomy.h"

namespace understudy {

class Transfer {
 public:
  Transfer(const Setup& setup, const Pairing& pairing);

  /// Measures the scale on `motion.source`, and fills in `motion.target`.
  void run(Motion& motion) const;

 private:
  /// A source limb bone, and where it points in the aligned pose.
  struct Bone {
    int from = kNoNode;
    int to = kNoNode;
    glm::vec3 direction{0.0F};
  };

  void measure_scale(Motion& motion) const;
  void find_turns(const Pose& source, std::span<glm::quat> turns) const;
  void drive(int node, const Pose& source, std::span<const glm::quat> turns, float scale,
             Pose& target) const;
  void place_root(const RootPair& root, const Pose& source, const Motion& motion,
                  Pose& target) const;

  Setup setup_;
  const Pairing& pairing_;
  Pose rest_;  ///< Each target node on its carrier, while nothing drives it.
  std::vector<Bone> bones_;
};

}  // namespace understudy
