// Spreads the roll of each limb segment over its twist joints, so that the skin does not pinch.
#pragma once
#include "retarget/pairing.h"
#include "rig/anatomy.h"

namespace understudy {

class Twist {
 public:
  Twist(const Setup& setup, const Pairing& pairing);

  void run(Motion& motion) const;

 private:
  struct Joint {
    int node = kNoNode;
    float place = 0.0F;  ///< Of its skin along the segment: 0 nearest the body, 1 at the far end.
  };

  /// An upper or lower arm or leg. `before` and `after` are the joints on either side of it.
  struct Segment {
    int before = kNoNode;
    int joint = kNoNode;
    int after = kNoNode;
    bool is_upper = false;
    glm::vec3 axis{0.0F};       ///< In the aligned pose.
    std::vector<Joint> twists;  ///< Carriers first.
    /// With no twist joints of its own, it takes half of a roll that the source leaves to its.
    bool rolls_itself = false;
  };

  void add_segment(const Limb& limb, bool is_upper);
  [[nodiscard]] bool source_animates(const Segment& segment, const Motion& motion) const;
  [[nodiscard]] std::vector<float> rolls(const Motion& motion, int from, int to,
                                         const glm::vec3& axis) const;
  void spread(const Segment& segment, Motion& motion) const;

  Setup setup_;
  const Pairing& pairing_;
  std::vector<Segment> segments_;
};

}  // namespace understudy
