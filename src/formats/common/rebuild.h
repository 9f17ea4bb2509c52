// Prepares a character for a new document, where its own is of another format or it has none.
#pragma once
#include "formats/common/clips_to_write.h"

namespace understudy {

/// It moves and skins as the original does, and its indices are all in range.
struct Rebuilt {
  /// Names are distinct. No node has a uniform scale, which engines would apply to root motion.
  Skeleton skeleton;
  std::vector<glm::dmat4> bind_pose;  ///< The world matrix of every node.
  /// The first is bound in `bind_pose`. All but the rigid ones list every joint, since engines make
  /// bones only of those. A rigid one has an identity bind: its mesh is in its node's space.
  std::vector<Skin> skins;
  /// Each has triangles, surfaces that have some, and weights that are distinct and heaviest first.
  std::vector<Mesh> meshes;
  ClipsToWrite clips;
};

/// Lists in `report` what is not carried. Throws Error if an asset made in memory is not sound.
Rebuilt rebuild(const WriteRequest& request, WriteReport& report);

}  // namespace understudy
