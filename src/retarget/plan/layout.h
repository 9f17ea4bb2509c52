// Decides how little of the two skeletons has to be worked out in world space.
#pragma once
#include <array>

#include "retarget/plan/pairing.h"

namespace understudy {

/// A joint whose local rotation follows from one local rotation of the source, as a finger's does.
struct DirectJoint {
  int node = kNoNode;
  int source = kNoNode;
  std::array<glm::quat, 4> map{};  ///< What the source's x, y, z and w each add to it.
};

/// Target nodes that are in none of these lists never move on their parents.
struct Layout {
  Pose rest;                 ///< Each target node on its parent, while nothing drives it.
  std::vector<bool> stored;  ///< Kept for every frame, for the ops to work on.
  std::vector<int> late;     ///< Undriven, and placed only while baking; parents come first.
  std::vector<DirectJoint> direct;
};

Layout lay_out(const Setup& setup, const Pairing& pairing);

/// The nodes that the ops look at: all that is mapped, but for fingers and extra chains.
std::vector<bool> body_nodes(const RigData& rig);
/// The joints that carry the balls of the hands.
std::vector<bool> hand_nodes(const RigData& rig);
std::vector<bool> with_ancestors(const RigData& rig, std::vector<bool> nodes);

/// Whether the rotation of a source joint is corrected by where its limb bone really points.
bool follows_bone(const Setup& setup, const Pairing& pairing, int source);
/// What a source joint's world rotation is multiplied by to give that of the node it drives.
glm::quat drive_factor(const Setup& setup, const Pairing& pairing, int source, int node);

}  // namespace understudy
