// Finds what each joint of a skeleton is, from hierarchy and geometry, with names as evidence.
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

struct MapperInput {
  const Skeleton& skeleton;
  /// World position of each node in a rest pose or a frame of motion, in any unit, facing and up
  /// axis. Empty, or all in one place, when only names and hierarchy are known.
  std::span<const glm::vec3> positions;
  /// The nodes that some skin is bound to; empty when unknown. A skin may list controls too.
  std::span<const int> skinned;
  std::map<Slot, PinnedSlot> pinned;
};

/// Never throws: the hips slot is empty when no body is found.
Mapping map_skeleton(const MapperInput& input);

}  // namespace understudy
