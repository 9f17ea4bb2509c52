// Where the source's touches lie on the target, in one pose. Offline and live both go by it.
#pragma once
#include <vector>

#include "retarget/plan/limb_pairs.h"
#include "retarget/scene/touch_evidence.h"
#include "retarget/solver/goals.h"

namespace understudy {

/// A part that a hand is on, and how firmly.
struct Touched {
  BodyPart part = BodyPart::Pelvis;
  float weight = 0.0F;
};

/// What must be added to the way between the palms for the target's hands to meet as the source's
/// do. It is known only where they nearly touch, so it is a weighted sum, to be evened out in time.
struct HandFit {
  glm::vec3 sum{0.0F};
  float weight = 0.0F;
};

/// Where a palm belongs on the target's skin.
struct SkinPlace {
  glm::vec3 palm;
  glm::vec3 normal;
};

/// The source's palm is at `palm`, and its hand is `gap` from `theirs`. `hand_ratio` scales the
/// hand, and `new_gap` is the one to keep.
SkinPlace matching_place(const PosedPart& theirs, const PosedPart& ours, const glm::vec3& palm,
                         float gap, float hand_ratio, float new_gap);

class HandAims {
 public:
  /// `scale` is the target's size over the source's.
  HandAims(const Setup& setup, std::span<const ArmPair> arms, float scale);

  void pin_to_body(Side side, std::span<const Touched> touched, const SourcePose& from,
                   FrameView to, std::vector<Pin>& pins) const;

  /// These need both arms.
  [[nodiscard]] HandFit fit(const SourcePose& from, FrameView to, const Fingers& fingers) const;
  [[nodiscard]] Pin pin_together(const HandFit& fit, float weight, const SourcePose& from,
                                 FrameView to) const;
  /// On a prop of that scale.
  [[nodiscard]] Pin pin_to_prop(float scale, float weight, const SourcePose& from,
                                FrameView to) const;
  /// The scale of a prop that suits the target.
  [[nodiscard]] float span() const { return span_; }

 private:
  /// From the right palm to the left, with the wrists as the source's.
  [[nodiscard]] glm::vec3 apart(const SourcePose& from, FrameView to) const;
  [[nodiscard]] Pin pin_between_hands(const glm::vec3& apart, const weights::Strength& strength,
                                      float weight, FrameView to) const;

  Setup setup_;
  std::span<const ArmPair> arms_;
  float scale_;
  float span_;
  float bulk_ = 0.0F;  ///< 1 for hands that are large for their body.
};

/// How a part that rests on the floor in the source does so on the target.
Rest rest_on_floor(const Setup& setup, float scale, BodyPart part, float weight,
                   const SourcePose& from);

}  // namespace understudy
