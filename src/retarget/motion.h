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
};

/// One foot of the source over the clip. Each y is the sole's height above the floor there.
struct SoleTrack {
  std::vector<glm::vec3> heel;
  std::vector<glm::vec3> ball;
  std::vector<float> upright;  ///< 1 where the sole faces down and the leg stands on it, else 0.
  std::vector<float> lean;     ///< The sine of its tilt to either side.

  [[nodiscard]] float lowest(int frame) const { return std::min(heel[frame].y, ball[frame].y); }
};

/// Per side, probe and frame: where a finger's probe is, along the axes of its hand's joint. Empty
/// for a probe of the arm or the hand itself.
using FingerTracks = std::array<std::vector<std::vector<glm::vec3>>, 2>;

/// When one limb of the source is held, frame by frame.
struct Holds {
  Flags heel;
  Flags ball;  ///< For an arm, the palm.
  std::vector<float> height;
};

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
  Ground ground;
  std::vector<SoleTrack> soles;  ///< Per foot of the source.
  std::vector<Holds> holds;      ///< Per chain of the source; empty for a chain that is no limb.

  [[nodiscard]] int frame_count() const { return source.size(); }
  [[nodiscard]] bool loops() const { return own.first > 0; }
  [[nodiscard]] float per_second() const { return static_cast<float>(rate.per_second()); }
};

}  // namespace understudy
