// The body as it is found, and the steps that find it, in their order.
#pragma once
#include <array>
#include <vector>

#include "base/slots.h"
#include "rig/mapping/joint_tree.h"

namespace understudy::mapping {

/// Upper arm, forearm and hand, or thigh, shin and foot. Any of them may be missing.
struct LimbCandidate {
  std::array<int, 3> joints{kNoNode, kNoNode, kNoNode};
  float score = 0.0F;

  /// The joint nearest the trunk, or kNoNode.
  [[nodiscard]] int top() const {
    return joints[0] != kNoNode ? joints[0] : (joints[1] != kNoNode ? joints[1] : joints[2]);
  }
  [[nodiscard]] int end() const { return joints[2]; }
  [[nodiscard]] bool found() const { return top() != kNoNode; }
  [[nodiscard]] bool whole() const {
    return joints[0] != kNoNode && joints[1] != kNoNode && joints[2] != kNoNode;
  }
};

struct LimbPair {
  std::array<LimbCandidate, 2> limbs;  ///< Left and right, once the sides are known.
  int fork = kNoNode;                  ///< The lowest node that carries the pair.
  float score = 0.0F;
  glm::vec3 centre{0.0F};  ///< Midway between the top joints.
  glm::vec3 across{0.0F};  ///< From the second top joint to the first; zero for a lone limb.
  float length = 0.0F;     ///< Of one limb, from its top to its end.

  [[nodiscard]] bool found() const { return limbs[0].found() || limbs[1].found(); }
  [[nodiscard]] bool both() const { return limbs[0].found() && limbs[1].found(); }
};

struct Body {
  LimbPair arms;
  LimbPair legs;
  int hips = kNoNode;
  std::vector<int> spine;
  std::vector<int> neck;  ///< Without the head.
  int head = kNoNode;
  bool has_end_joints = false;  ///< Leaves only mark where bones end, going by the feet.

  /// The joint that carries neck and arms.
  [[nodiscard]] int chest() const { return spine.empty() ? hips : spine.back(); }
};

/// The best-scoring arms and legs, not yet told left from right.
Body find_limbs(const JointTree& tree);
/// Finds stand-ins for the joints that short limbs lack.
void complete_limbs(const JointTree& tree, Body& body);
/// The ball of the foot, or kNoNode.
int find_toes(const JointTree& tree, const LimbCandidate& leg);
/// Fills in hips, spine, neck and head.
void find_trunk(const JointTree& tree, Body& body);
/// Puts the left limb of each pair first.
void order_sides(const JointTree& tree, Body& body);
/// The joint between the trunk and the arm on `side`, or kNoNode.
int find_clavicle(const JointTree& tree, const Body& body, Side side);

using Finger = std::array<int, kFingerJointCount>;
/// The slot joints of the thumb and the four fingers; kNoNode where there is none.
std::array<Finger, kFingerCount> find_fingers(const JointTree& tree, const Body& body, Side side);

bool is_quadruped(const JointTree& tree, const Body& body);
/// Adds an animal's shoulder blades and its four legs, with all their segments.
void add_animal_legs(const JointTree& tree, const Body& body, Mapping& mapping);

/// These three need the slots and the body's chains.
void add_twists(const JointTree& tree, Mapping& mapping);
void add_followers(const JointTree& tree, Mapping& mapping);
void add_extra_chains(const JointTree& tree, const Body& body, Mapping& mapping);

/// Whether the unnamed joint `first` starts a tail: in the middle, behind the hips, and long.
bool points_like_tail(const JointTree& tree, const Body& body, int first);
/// Takes kNoNode, the hips and the joints of other chains out of `joints`.
void drop_taken(const Mapping& mapping, std::vector<int>& joints);
/// For each node, whether it is the hips, in a chain or a twist joint.
std::vector<bool> mapped_nodes(const JointTree& tree, const Mapping& mapping);
/// For each node, whether it or one below it is among `nodes`.
std::vector<bool> with_ancestors(const JointTree& tree, std::vector<bool> nodes);

constexpr int index_of(Side side) { return side == Side::Right ? 1 : 0; }
using understudy::index_of;

/// "leftArm" from "Arm".
inline std::string sided_name(Side side, std::string_view name) {
  return (side == Side::Left ? "left" : "right") + std::string(name);
}

}  // namespace understudy::mapping
