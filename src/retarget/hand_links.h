// What the hands must keep touching: each other, the body, the floor or a prop.
#pragma once
#include <span>

#include "retarget/arm_controls.h"

namespace understudy {

/// Ties a palm to a point. The points are where they lie before the arms are solved.
struct Link {
  static constexpr int kNoArm = -1;

  int arm = 0;  ///< Index into the arm pairs.
  glm::vec3 palm{0.0F};
  int other_arm = kNoArm;  ///< The arm that carries the other point, if one does.
  ArmSegment other_segment = ArmSegment::Hand;
  glm::vec3 other{0.0F};
  glm::vec3 wanted{0.0F};    ///< From the other point to the palm.
  glm::vec3 firmness{1.0F};  ///< Along each world axis; 1 holds to within a millimetre or so.
  glm::vec3 normal{0.0F};    ///< Of the skin that is touched, times the added firmness along it.
};

/// Per frame.
using Links = std::vector<std::vector<Link>>;

struct Ball {
  glm::vec3 centre;
  float radius;
};

/// Replaces `balls` with those that fill the hand in `world`.
void place_hand(const ArmShape& arm, const Pose& world, std::vector<Ball>& balls);
/// The size of the target's hand over the source's.
float hand_ratio(const Setup& setup, Side side, const Motion& motion);
/// The touch setting; a hand that the user pins in the scene is not drawn away from there.
float touch_weight(const Settings& settings, Side side);

void link_hands_together(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                         Links& links);
void link_hands_to_body(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                        Links& links);
void link_hands_to_floor(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                         Links& links);

}  // namespace understudy
