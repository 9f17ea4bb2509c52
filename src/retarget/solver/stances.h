// The parts of a foot's plan that look at a whole stance.
#pragma once
#include "retarget/plan/limb_pairs.h"
#include "retarget/solver/foot_lock.h"

namespace understudy {

/// When the target's foot is held. An animal's has no heel to hold.
class Stances {
 public:
  Stances(const Setup& setup, const FootPair& pair, const Motion& motion);

  [[nodiscard]] const std::vector<float>& planted() const { return planted_; }
  [[nodiscard]] bool on_ball(int frame) const { return holds_.ball[frame]; }

  /// Replaces the sole's pitch and heading in each frame by the rotations that let heel and ball
  /// both be held, with neither through the floor.
  void lay_flat(std::vector<float>& pitches, std::vector<float>& headings) const;

  /// Where the points of a foot are in each frame.
  struct Sole {
    std::vector<glm::vec3> heel;
    std::vector<glm::vec3> ball;
    std::vector<float> height;  ///< Of its lowest point.
  };

  /// The offsets that take the slide out. `floors` get the height of what each stance is on.
  [[nodiscard]] std::vector<glm::vec3> hold_still(const Sole& sole, std::span<float> floors) const;

 private:
  [[nodiscard]] bool on_heel(int frame) const { return has_heel_ && holds_.heel[frame]; }
  [[nodiscard]] FootContact contact(int frame) const { return {on_heel(frame), on_ball(frame)}; }
  void hold(const Span& stance, const Sole& sole, std::vector<glm::vec3>& offsets,
            std::vector<glm::vec3>& creeps) const;

  Setup setup_;
  const Motion& motion_;
  const SoleTrack& theirs_;
  const Holds& holds_;
  bool has_heel_;
  float fade_;  ///< In frames.
  std::vector<float> planted_;
};

}  // namespace understudy
