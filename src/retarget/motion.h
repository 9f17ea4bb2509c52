#pragma once
#include <vector>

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

/// A clip on its way through the ops: a world pose of each rig per frame, in stage space.
struct Motion {
  FrameRate rate;
  std::vector<Pose> source;
  std::vector<Pose> target;
  float scale = 1.0F;  ///< The target's size over the source's, as the files have them.
  SceneMap scene;

  [[nodiscard]] int frame_count() const { return static_cast<int>(source.size()); }
  [[nodiscard]] float per_second() const { return static_cast<float>(rate.per_second()); }
};

}  // namespace understudy
