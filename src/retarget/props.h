// Props and weapons that keep the place in the hand that a source joint has.
#pragma once
#include "retarget/hand_links.h"

namespace understudy {

class Props {
 public:
  /// Throws Error if a pin names a joint that a rig lacks, or no arm can hold it.
  Props(const Setup& setup, std::span<const ArmPair> arms);

  /// Replaces the links of hands that share a prop.
  void link_grips(const Motion& motion, Links& links) const;
  void place(Motion& motion) const;

 private:
  struct Prop {
    const PropPin* pin = nullptr;
    int target = kNoNode;
    int source = kNoNode;
    float scale = 1.0F;  ///< From the source's lengths to the target's.
  };

  [[nodiscard]] Side holder(const Prop& prop, const Motion& motion) const;

  Setup setup_;
  std::span<const ArmPair> arms_;
  std::vector<Prop> props_;
};

}  // namespace understudy
