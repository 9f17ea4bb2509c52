// Decides which source joints drive which target joints.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "math/math.h"
#include "retarget/motion.h"

namespace understudy {

struct Share {
  int source = kNoNode;
  float weight = 1.0F;
};

/// A bone of the source that changes its length in a clip.
struct Stretch {
  int from = kNoNode;
  int to = kNoNode;
  float length = 1.0F;  ///< When it is neither squashed nor stretched.
};

/// What calls for a plan of its own, in one clip.
struct ClipTraits {
  std::vector<Stretch> stretches;
  bool idle_fingers = false;  ///< The source's are straight and never move, so they mean nothing.

  [[nodiscard]] bool any() const { return idle_fingers || !stretches.empty(); }
};

/// How one target node moves. With no shares it stays at rest on its parent.
struct Drive {
  std::vector<Share> shares;  ///< The node rotates from the aligned pose as their mean does.
  /// Set for a namesake: its rotation is taken against its parent's, and put on the target's
  /// parent.
  bool relative = false;
  glm::quat correction = kIdentity;  ///< Lines up the aligned poses of unlike chains.
  float weight = 1.0F;
  TranslationMode translation = TranslationMode::None;
  std::optional<Stretch> stretch;  ///< Its offset from its parent grows as this bone does.

  /// The source joint with the largest share, or kNoNode.
  [[nodiscard]] int main_source() const;
};

/// An ancestor of the target's hips, and the ancestor of the source's that it goes with.
struct RootPair {
  int target = kNoNode;
  int source = kNoNode;
};

struct Pairing {
  std::vector<Drive> drives;  ///< One per target node.
  std::vector<RootPair> roots;
  std::vector<int> props;             ///< The target nodes that the settings pin.
  std::vector<const Chain*> relaxed;  ///< The fingers that the source has nothing for.
  bool same_skeleton = false;
  std::vector<std::string> notes;

  /// The source chain that drives a target chain, or null.
  [[nodiscard]] const Chain* source_of(const Chain& target) const;
  std::vector<std::pair<const Chain*, const Chain*>> chains;  ///< Target, then source.
};

/// Throws Error if the settings name a chain that a rig lacks.
Pairing pair_rigs(const Setup& setup, const ClipTraits& traits = {});

/// For each joint of `target`, the source joints whose rotations it blends, by distance along
/// the chain.
/// The last joint takes the source's last, so that what the chain carries points the same way.
std::vector<std::vector<Share>> shares_by_length(const Setup& setup, const Chain& source,
                                                 const Chain& target);

/// Joint for joint: by slot where the chains have the same role and slots, else in order.
std::vector<std::vector<Share>> shares_one_to_one(const Setup& setup, const Chain& source,
                                                  const Chain& target);

}  // namespace understudy
