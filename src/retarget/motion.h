#pragma once
#include <vector>

#include "math/filters.h"
#include "retarget/frames.h"
#include "understudy/retargeter.h"

namespace understudy {

/// What every op is built from. It outlives the ops.
struct Setup {
  const RigData& source;
  const RigData& target;
  const Settings& settings;

  [[nodiscard]] bool both_bipeds() const {
    return source.mapping.plan == BodyPlan::Biped && target.mapping.plan == BodyPlan::Biped;
  }
};

/// Takes points of the source's scene to the target's.
struct SceneMap {
  glm::vec3 source_anchor{0.0F};
  glm::vec3 target_anchor{0.0F};
  glm::vec3 scale{1.0F};
  bool is_fixed = false;  ///< The scenery does not go by the size of the body.

  glm::vec3 operator()(const glm::vec3& point) const {
    return target_anchor + scale * (point - source_anchor);
  }
};

/// What the source moves on.
struct Ground {
  bool exists = false;       ///< Not for swimming, flying or hanging.
  glm::vec3 step{0.0F};      ///< How far it moves each frame under a clip that stays in place.
  float noise = 0.0F;        ///< The jitter of the source's feet, in its metres.
  std::vector<float> lifts;  ///< Per foot of the source: what its sole lacks to reach the ground.
  /// Per own frame, how far the floor lies above the rig's. Empty if it is the rig's.
  std::vector<float> levels;
};

/// One foot of the source in one pose. Each y is the sole's height above the floor there.
struct SoleSample {
  glm::vec3 heel{0.0F};
  glm::vec3 ball{0.0F};
  bool upright = false;  ///< The sole faces down, and the leg stands on it.
  float lean = 0.0F;     ///< The sine of its tilt to either side.

  [[nodiscard]] float lowest() const { return std::min(heel.y, ball.y); }
};
using SoleTrack = std::vector<SoleSample>;

/// Per side, probe and frame: where a finger's probe is, along the axes of its hand's joint. Empty
/// for a probe of the arm or the hand itself.
using FingerTracks = std::array<std::vector<std::vector<glm::vec3>>, 2>;

/// How one limb of the source is held in one frame.
struct Hold {
  bool heel = false;
  bool ball = false;  ///< For an arm, the palm.
  Support on = Support::Floor;
  float height = 0.0F;    ///< Of the support, in the lengths of the source's asset.
  float strength = 0.0F;  ///< Below 1 for a doubtful contact.

  [[nodiscard]] bool any() const { return heel || ball; }
  [[nodiscard]] bool flat() const { return heel && ball; }
};
using Holds = std::vector<Hold>;

/// A clip on its way through the ops: the world poses of both rigs.
struct Motion {
  FrameRate rate;
  Scheduler scheduler;  ///< Empty for a short clip.
  Frames source;
  Frames target;
  FingerTracks source_fingers;
  FingerTracks target_fingers;
  float scale = 1.0F;  ///< The target's size over the source's, as the files have them.
  SceneMap scene;
  /// The clip's own frames. A loop has more on either side, so that no op sees an end.
  Span own;
  float loop_turn = 0.0F;  ///< How far a loop turns about the vertical, in radians.
  Ground ground;
  std::vector<SoleTrack> soles;  ///< Per foot of the source.
  std::vector<Holds> holds;      ///< Per chain of the source; empty for a chain that is no limb.

  [[nodiscard]] int frame_count() const { return source.size(); }
  [[nodiscard]] bool loops() const { return own.first > 0; }
  [[nodiscard]] float per_second() const { return static_cast<float>(rate.per_second()); }
};

}  // namespace understudy
