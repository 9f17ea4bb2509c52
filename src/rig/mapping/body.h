// The body as it is found, and the steps that find it, in their order. Each step lists guesses and
// weighs them by the body model; fitting the model calls the same functions.
#pragma once
#include <array>
#include <vector>

#include "base/slots.h"
#include "rig/mapping/joint_tree.h"

namespace understudy::mapping {

/// Upper arm, forearm and hand, or thigh, shin and foot. Any of them may be missing.
struct LimbGuess {
  std::array<int, 3> joints{kNoNode, kNoNode, kNoNode};
  float score = 0.0F;

  /// The joint nearest the trunk, or kNoNode.
  [[nodiscard]] int top() const {
    return joints[0] != kNoNode ? joints[0] : (joints[1] != kNoNode ? joints[1] : joints[2]);
  }
  /// The joint furthest from it.
  [[nodiscard]] int last() const {
    return joints[2] != kNoNode ? joints[2] : (joints[1] != kNoNode ? joints[1] : joints[0]);
  }
  [[nodiscard]] int end() const { return joints[2]; }
  [[nodiscard]] bool found() const { return top() != kNoNode; }
  [[nodiscard]] bool whole() const { return std::ranges::count(joints, kNoNode) == 0; }
};

struct LimbPair {
  std::array<LimbGuess, 2> limbs;  ///< Left and right, once the sides are known.
  int fork = kNoNode;              ///< The lowest node that carries the pair.
  float score = 0.0F;
  glm::vec3 centre{0.0F};  ///< Midway between the top joints.
  glm::vec3 across{0.0F};  ///< From the second top joint to the first; zero for a lone limb.
  glm::vec3 hang{0.0F};    ///< From the top joints to where the limbs end, on average.
  float length = 0.0F;     ///< Of one limb, to the tips of its fingers or toes.

  [[nodiscard]] bool found() const { return limbs[0].found() || limbs[1].found(); }
  [[nodiscard]] bool both() const { return limbs[0].found() && limbs[1].found(); }
  [[nodiscard]] bool hangs_from(const JointTree& tree, int node) const {
    return tree.carries(node, limbs[0].top()) || tree.carries(node, limbs[1].top());
  }
};

struct Body {
  LimbPair arms;
  LimbPair legs;
  BodyPlan plan = BodyPlan::Biped;
  int head = kNoNode;
  float score = 0.0F;
  int hips = kNoNode;
  std::vector<int> spine;
  std::vector<int> neck;  ///< Without the head.

  /// The joint that carries neck and arms.
  [[nodiscard]] int chest() const { return spine.empty() ? hips : spine.back(); }
  [[nodiscard]] const LimbPair& pair(LimbKind kind) const {
    return kind == LimbKind::Arm ? arms : legs;
  }
  /// Whether `node` is a joint of a limb, or hangs from one.
  [[nodiscard]] bool in_limb(const JointTree& tree, int node) const;
};

/// The trunk's direction and length, as far as the limbs show them.
struct TrunkAxis {
  TrunkAxis(const JointTree& tree, const Body& body);

  [[nodiscard]] bool known() const { return length > kSamePosition; }
  /// In trunk lengths: -1 at the hip joints and 0 at the shoulders.
  [[nodiscard]] float height(const glm::vec3& at) const;

  glm::vec3 shoulders{0.0F};
  glm::vec3 up{0.0F};
  float length = 0.0F;  ///< Zero when unknown.
};

constexpr Slot top_slot(LimbKind kind) {
  return kind == LimbKind::Arm ? Slot::LeftUpperArm : Slot::LeftUpperLeg;
}

// One limb: limb_cues.cpp.
void weigh_limb(const JointTree& tree, LimbKind kind, const LimbGuess& limb, Evidence& evidence);
void weigh_limb_in_clips(const JointTree& tree, LimbKind kind, const LimbGuess& limb,
                         Evidence& evidence);
/// From its top to the tips of its fingers or toes.
float length_of(const JointTree& tree, const LimbGuess& limb);
/// How far `to` is from where the bone of `from` ends, in that bone's lengths. The end is shown by
/// an end marker or the skin; without either, the gap is infinite.
float gap_after(const JointTree& tree, int from, int to);

// Pairs and whole bodies: body_cues.cpp. These add to the cues of the parts.
/// `second` may be missing.
LimbPair pair_up(const JointTree& tree, const LimbGuess& first, const LimbGuess& second);
void weigh_pair(const JointTree& tree, LimbKind kind, const LimbPair& pair, Evidence& evidence);
void weigh_body(const JointTree& tree, const Body& body, Evidence& evidence);
/// Bends each joint of each limb, to see whether the skin along its bone moves, and no other.
void weigh_trial(const JointTree& tree, const Body& body, Evidence& evidence);

// The head: head.cpp.
std::vector<int> head_guesses(const JointTree& tree, const Body& body);
void weigh_head(const JointTree& tree, const Body& body, int head, Evidence& evidence);

// The beam search over all of those: search.cpp. Each list has the likeliest first.
std::vector<LimbGuess> find_limbs(const JointTree& tree, LimbKind kind);
/// The empty pair is always among them.
std::vector<LimbPair> find_pairs(const JointTree& tree, LimbKind kind,
                                 std::span<const LimbGuess> limbs);
std::vector<Body> find_bodies(const JointTree& tree, std::span<const LimbPair> arms,
                              std::span<const LimbPair> legs);
/// `bodies` after their trial, each with every head that it might have.
std::vector<Body> with_heads(const JointTree& tree, std::span<const Body> bodies);

// The rest of the trunk: trunk.cpp.
std::vector<int> hips_guesses(const JointTree& tree, const Body& body);
void weigh_hips(const JointTree& tree, const Body& body, int hips, Evidence& evidence);
/// The joint that has the skin of `node`, where that is only a handle on the way to `top`.
int worn_by(const JointTree& tree, int node, int top);
/// The joints between the hips and the head.
std::vector<int> trunk_line(const JointTree& tree, const Body& body);
/// `neck` is the index in `line` of the first joint of the neck, or its size for none.
void weigh_neck(const JointTree& tree, const Body& body, std::span<const int> line, int neck,
                Evidence& evidence);

// What lies before an arm and beyond a leg: limb_ends.cpp. `limb` is 0 or 1.
std::vector<int> clavicle_guesses(const JointTree& tree, const Body& body, int limb);
void weigh_clavicle(const JointTree& tree, const Body& body, int limb, int clavicle,
                    Evidence& evidence);
std::vector<int> toes_guesses(const JointTree& tree, const Body& body, int limb);
void weigh_toes(const JointTree& tree, const Body& body, int limb, int toes, Evidence& evidence);
/// Where the palm bones hang from the forearm itself, that of the middle finger is the hand.
void take_palm_as_hand(const JointTree& tree, LimbGuess& arm);

// Fingers: fingers.cpp.
struct Finger {
  std::array<int, kFingerJointCount> joints{kNoNode, kNoNode, kNoNode};
};
/// The thumb and the four fingers.
using Hand = std::array<Finger, kFingerCount>;
Hand find_fingers(const JointTree& tree, const Body& body, int limb);
/// 1 if the digits of `hand` have end markers, -1 if they have none, and 0 if it does not show.
float finger_ends(const JointTree& tree, int hand);
/// The odds that one of those is right, against its being wrong.
void weigh_finger(const JointTree& tree, const Hand& hand, int finger, Evidence& evidence);

// Left and right: sides.cpp.
/// Whether the arms, and the legs, are to change places.
using Swaps = std::array<bool, 2>;
inline const std::vector<Swaps> kAllSwaps{
    {false, false}, {true, true}, {false, true}, {true, false}};
void weigh_sides(const JointTree& tree, const Body& body, Swaps swaps, Evidence& evidence);
void swap_sides(Body& body, Swaps swaps);

/// Adds an animal's shoulder blades and its four legs, with all their segments.
void add_animal_legs(const JointTree& tree, const Body& body, Mapping& mapping);
/// Adds the chains of the trunk and a biped's limbs, from the slots.
void add_body_chains(const JointTree& tree, const Body& body, Mapping& mapping);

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

using understudy::index_of;

/// "leftArm" from "Arm".
inline std::string sided_name(Side side, std::string_view name) {
  return (side == Side::Left ? "left" : "right") + std::string(name);
}

}  // namespace understudy::mapping
