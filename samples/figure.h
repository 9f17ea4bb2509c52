// Generated humanoids, for the demo and for tests that need to know the true answer.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "understudy/asset.h"
#include "understudy/mapping.h"

namespace understudy::samples {

/// All but the height are relative to an average adult; the body is then scaled to its height.
struct Proportions {
  float height = 1.75F;  ///< Metres, from the soles to the top of the skull.
  float legs = 1.0F;
  float arms = 1.0F;
  float torso = 1.0F;
  float head = 1.0F;
  float shoulder_width = 1.0F;
  float hip_width = 1.0F;
  float girth = 1.0F;
};

enum class Naming : std::uint8_t {
  Plain,   ///< "Hips", "LeftForearm", "LeftIndex1"; the hips are the top joint.
  Engine,  ///< "pelvis", "lowerarm_l", "index_01_l", below "root".
  Dotted,  ///< "waist", "elbow.L", "pointer.1.L", below "ground".
};

enum class BoneAxes : std::uint8_t {
  World,      ///< No joint is rotated at rest.
  AlongBone,  ///< +X points along the bone, with a roll drawn from the seed.
};

/// What the mesh wears.
enum class Outfit : std::uint8_t { Runner, Gardener };

/// At rest, arms and legs are straight, the feet point forward, and a T-pose has the palms down.
struct FigureSpec {
  Proportions proportions;
  float arm_drop_degrees = 0.0F;  ///< 0 is a T-pose, 45 an A-pose.
  Naming naming = Naming::Plain;
  int spine_joints = 3;       ///< At least 1.
  int neck_joints = 1;        ///< Not counting the head; may be 0.
  bool twist_joints = false;  ///< A childless one halfway along each segment of the four limbs.
  bool ik_joints = false;     ///< Unreal's ik_foot_* and ik_hand_*; they bring a root with them.
  bool fingers = true;        ///< Five a hand, each of three joints and an end joint.
  BoneAxes axes = BoneAxes::World;
  std::uint32_t seed = 1;
  bool mesh = false;  ///< With a skinned mesh; without, the asset has no skin either.
  Outfit outfit = Outfit::Runner;
};

/// Which node of a figure is what.
struct FigureJoints {
  /// kNoNode where the figure lacks the joint. Of a long spine, Spine is the first joint, Chest the
  /// middle one and UpperChest the last.
  std::array<int, kSlotCount> slots{};
  int root = kNoNode;
  std::vector<int> spine;  ///< Upward, from above the hips.
  std::vector<int> neck;   ///< Upward, without the head.
  std::vector<TwistJoint> twists;
  std::vector<Follower> followers;  ///< The IK joints that sit on a hand or foot.

  [[nodiscard]] int node(Slot slot) const { return slots[static_cast<std::size_t>(slot)]; }
};

/// In metres, Y up and facing +Z, with the soles on y = 0. It has no clips.
[[nodiscard]] Asset make_figure(const FigureSpec& spec);
[[nodiscard]] FigureJoints figure_joints(const FigureSpec& spec);

/// Tall and slim, in a T-pose, with plain names, no root and unrotated joints. It has a mesh.
[[nodiscard]] FigureSpec runner_spec();
/// Short, stout and big-headed, in an A-pose, with Unreal's names, five spine joints, twist and IK
/// joints and rolled bones. It has a mesh.
[[nodiscard]] FigureSpec gardener_spec();

}  // namespace understudy::samples
