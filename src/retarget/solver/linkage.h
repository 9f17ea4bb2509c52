// The joints that the solver may turn, and its unknowns.
#pragma once
#include <vector>

#include "retarget/plan/pairing.h"
#include "retarget/solver/weights.h"

namespace understudy {

inline constexpr int kNoLink = -1;
inline constexpr int kNoBlock = -1;
inline constexpr int kMostBlocks = 64;
/// The block that moves the hips: to the left, up and forward.
inline constexpr int kShiftBlock = 0;

/// The unknowns are corrections to the transferred pose, in blocks of four: a rotation vector for a
/// ball joint, and an angle for the hinge that follows it.
using Block = glm::vec4;

struct Link {
  int node = kNoNode;
  int parent = kNoLink;
  /// The link whose correction it takes on, if any. A foot, say, keeps its direction in the world
  /// whatever the leg does.
  int turns_with = kNoLink;
  int block = kNoBlock;
  float share = 1.0F;  ///< Of its block's rotation; the joints of a spine have one block.
  bool in_trunk = false;
  bool is_hinge = false;
  glm::vec3 hinge{0.0F};  ///< Along the axes of the parent's joint.
  int next = kNoNode;     ///< After a knee or an elbow.
};

class Linkage {
 public:
  Linkage(const Setup& setup, const Pairing& pairing);

  /// Parents come first, and the first is the hips.
  [[nodiscard]] const std::vector<Link>& links() const { return links_; }
  /// The link that carries a node, or kNoLink outside the body.
  [[nodiscard]] int link_of(int node) const { return link_of_[node]; }

  [[nodiscard]] int block_count() const { return static_cast<int>(stiffness_.size()); }
  [[nodiscard]] const std::vector<Block>& stiffness() const { return stiffness_; }
  [[nodiscard]] const std::vector<Block>& seconds() const { return seconds_; }
  [[nodiscard]] const std::vector<Block>& ranges() const { return ranges_; }
  /// What a tie to other frames is multiplied by: more for what must be slow.
  [[nodiscard]] Block tie_of(int block) const {
    const Block slowness = seconds_[block] * (1.0F / weights::kUsualSeconds);
    return slowness * slowness;
  }

 private:
  int add_block(const weights::Stiffness& ball);
  /// Returns the new link. The hips' is there already.
  Link& add_link(const RigData& rig, int node, int block, bool turns_with_parent);
  void add_hinge(const RigData& rig, int node, const glm::vec3& axis,
                 const weights::Stiffness& stiffness);
  void add_trunk(const RigData& rig);
  void add_arm(const RigData& rig, const Chain& arm);
  void add_leg(const RigData& rig, const Foot& foot, bool is_free);

  std::vector<Link> links_;
  std::vector<int> link_of_;
  std::vector<Block> stiffness_;
  std::vector<Block> seconds_;
  std::vector<Block> ranges_;
};

/// The joints outside the body's own chains that the solver may swing clear of the floor.
std::vector<int> loose_joints(const Setup& setup, const Pairing& pairing);
/// Per node, whether the solver looks at it: those, and the body's.
std::vector<bool> solved_nodes(const Setup& setup, const Pairing& pairing);

}  // namespace understudy
