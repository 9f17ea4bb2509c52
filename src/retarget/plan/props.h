// Props and weapons that keep the position in the hand that a source joint has.
#pragma once
#include "retarget/plan/limb_pairs.h"

namespace understudy {

class Props {
 public:
  /// Throws Error if a pin names a joint that a rig lacks, or no arm can hold it.
  Props(const Setup& setup, std::span<const ArmPair> arms);

  /// The scale of the prop that both hands hold, if there is one.
  [[nodiscard]] std::optional<float> grip() const;
  void attach(Motion& motion) const;
  /// The target's hand that holds the joint, if that is a prop.
  [[nodiscard]] std::optional<int> hand_with(int node, const Motion& motion) const;
  /// Live, a prop is in the hand that carries it in the source, or else in the one nearest now.
  void attach(FrameView from, const Frame& to) const;

 private:
  struct Prop {
    const PropPin* pin = nullptr;
    int target = kNoNode;
    int source = kNoNode;
    float scale = 1.0F;  ///< From the source's lengths to the target's.
    glm::quat aligned = kIdentity;
  };

  template <typename Worlds>
  [[nodiscard]] Side holder(const Prop& prop, const Worlds& source) const;
  void attach(const Prop& prop, Side side, FrameView from, const Frame& to) const;

  Setup setup_;
  std::span<const ArmPair> arms_;
  std::vector<Prop> props_;
};

}  // namespace understudy
