// Which joint is which. Rig::mapping gives it, and RigSpec corrects it. Joints go by their index
// in Skeleton::nodes.
#pragma once
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "understudy/skeleton.h"
#include "understudy/slot.h"
#include "understudy/words.h"

namespace understudy {

/// The body's own left and right.
enum class Side : std::uint8_t { Centre, Left, Right };
template <>
inline constexpr std::array kWords<Side>{"centre", "left", "right"};

/// The chains of two rigs are paired by role and side, and then by name.
enum class ChainRole : std::uint8_t {
  Spine,     ///< From above the hips up to the joint that carries the arms.
  Neck,      ///< The neck joints, then the head.
  Clavicle,  ///< Between the spine and the upper arm.
  Arm,       ///< Upper arm, forearm, hand.
  Leg,       ///< Thigh, shin, foot, toes; an animal's hind leg, with all its segments.
  Foreleg,   ///< An animal's front leg, with all its segments.
  Finger,    ///< The joints in a finger's slots.
  Tail,
  Wing,
  Other,
};
template <>
inline constexpr std::array kWords<ChainRole>{"spine",   "neck",   "clavicle", "arm",  "leg",
                                              "foreleg", "finger", "tail",     "wing", "other"};

/// Joints that bend as one, from the body outward. Twist and end joints are not among them.
/// A joint is in one chain at most, and need not be a child of the joint before it.
struct Chain {
  std::string name;  ///< Unique in the rig: "spine", "leftArm", "rightIndex", "tail".
  ChainRole role = ChainRole::Other;
  Side side = Side::Centre;
  std::vector<int> joints;
  int base = kNoNode;  ///< The joint that the chain grows from in the body, parent or not.
  int tip = kNoNode;   ///< An end joint that shows where the last bone points, if there is one.
};

/// The joint that was found for a slot, if any.
struct SlotMatch {
  int node = kNoNode;
  float confidence = 0.0F;  ///< How likely it is to be right, from 0 to 1.
  std::string reason;       ///< The evidence, for the user to read.
};

/// A joint that spreads the roll of a limb segment, in line with the limb or beside it.
struct TwistJoint {
  int node = kNoNode;
  Slot segment = Slot::LeftLowerArm;  ///< An upper or lower arm or leg.
};

/// A joint that must go with another one that is not its parent.
struct Follower {
  int node = kNoNode;
  int leader = kNoNode;
  bool snaps = false;  ///< True: it sits on the leader (ik_foot_l). False: it keeps its offset.
};

enum class BodyPlan : std::uint8_t { Biped, Quadruped };
template <>
inline constexpr std::array kWords<BodyPlan>{"biped", "quadruped"};

/// What the joints of one skeleton are.
struct Mapping {
  BodyPlan plan = BodyPlan::Biped;
  std::array<SlotMatch, kAllSlotCount> slots;  ///< In the order of Slot.
  std::vector<Chain> chains;
  int root = kNoNode;  ///< A joint above the hips that stands on the floor and carries travel.
  std::vector<TwistJoint> twists;
  std::vector<Follower> followers;

  /// The node in `slot`, or kNoNode.
  [[nodiscard]] int node(Slot slot) const { return slots[static_cast<std::size_t>(slot)].node; }
  /// The chain of that name, or null.
  [[nodiscard]] const Chain* chain(std::string_view name) const;
};

}  // namespace understudy
