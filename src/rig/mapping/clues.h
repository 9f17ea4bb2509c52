#pragma once
#include <vector>

#include "rig/armatures.h"
#include "rig/mapping/mapper.h"

namespace understudy {

/// All that an asset shows the mapper of some of its nodes, in one world pose.
struct Clues {
  /// `samples` are the asset's motion_samples.
  Clues(const Asset& asset, const SubSkeleton& body, const Pose& pose,
        std::span<const Pose> samples);

  [[nodiscard]] MapperInput input() const {
    return {*skeleton, positions, skinned, {}, skin, motion, listed};
  }

  const Skeleton* skeleton;
  std::vector<glm::vec3> positions;
  std::vector<int> skinned;
  std::vector<int> listed;
  std::vector<SkinPatch> skin;
  std::vector<Pose> motion;
};

}  // namespace understudy
