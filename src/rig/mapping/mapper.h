// Finds what each joint of a skeleton is, from its hierarchy, shape, skin, clips and names.
#pragma once
#include <glm/vec3.hpp>
#include <map>
#include <span>
#include <string>

#include "understudy/mapping.h"
#include "understudy/skeleton.h"

namespace understudy {

/// A slot that is not the mapper's to choose. The rest of the mapping is built around it.
struct PinnedSlot {
  int node = kNoNode;  ///< kNoNode keeps the slot empty.
  std::string reason;
};

/// A patch of skin, and a joint that moves it.
struct SkinPatch {
  glm::vec3 position{0.0F};
  int node = kNoNode;
  float area = 0.0F;  ///< Times the joint's weight there.
};

/// All but the skeleton may be empty.
struct MapperInput {
  const Skeleton& skeleton;
  /// World position of each node in a rest pose or a frame of motion, in any unit, facing and up
  /// axis. Empty, or all in one place, when only names and hierarchy are known.
  std::span<const glm::vec3> positions;
  /// The nodes that move skin or, where the weights are unknown, that a skin lists.
  std::span<const int> skinned;
  std::map<Slot, PinnedSlot> pinned;
  std::span<const SkinPatch> skin;  ///< In the pose of `positions`.
  std::span<const Pose> motion;     ///< A few world poses from the file's own clips.
  std::span<const int> listed;      ///< Those that a skin lists, if that is more than `skinned`.
  std::span<const int> forelegs;    ///< Joints that the user has put in an animal's front legs.
};

/// Never throws: the hips slot is empty when no body is found.
Mapping map_skeleton(const MapperInput& input);

}  // namespace understudy
