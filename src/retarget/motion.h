#pragma once
#include <vector>

#include "core/filters.h"
#include "rig/rig_data.h"
#include "understudy/settings.h"

namespace understudy {

/// What every op is built from. It outlives the ops.
struct Setup {
  const RigData& source;
  const RigData& target;
  const Settings& settings;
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

/// When one limb of the source is held, frame by frame.
struct Holds {
  std::vector<bool> heel;
  std::vector<bool> ball;  ///< For an arm, the palm.
  std::vector<float> height;
};

/// A clip on its way through the ops: a world pose of each rig per frame, in stage space.
struct Motion {
  FrameRate rate;
  std::vector<Pose> source;
  std::vector<Pose> target;
  float scale = 1.0F;  ///< The target's size over the source's, as the files have them.
  SceneMap scene;
  /// The clip's own frames. A loop has more on either side, so that no op sees an end.
  Span own;
  Ground ground;
  std::vector<Holds> holds;  ///< Per chain of the source; empty for a chain that is no limb.

  [[nodiscard]] int frame_count() const { return static_cast<int>(source.size()); }
  [[nodiscard]] bool loops() const { return own.first > 0; }
  [[nodiscard]] float per_second() const { return static_cast<float>(rate.per_second()); }
};

}  // namespace understudy
