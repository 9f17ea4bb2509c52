// Joints and poses: in metres, Y up and right-handed.
#pragma once
#include <glm/ext/quaternion_float.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace understudy {

/// Scale, then rotation, then translation.
struct Transform {
  glm::vec3 translation{0.0F};  ///< Metres, before any parent's scale.
  glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
  glm::vec3 scale{1.0F};
};

/// One transform per node of a skeleton, relative to the node's parent unless called "world".
using Pose = std::vector<Transform>;

/// Stands in place of a node's index where there is none.
inline constexpr int kNoNode = -1;

/// A joint, or an object above one.
struct Node {
  std::string name;      ///< UTF-8. May be empty or repeat, as in the file.
  int parent = kNoNode;  ///< Index into the skeleton's `nodes`.
  Transform rest;        ///< The node pose: where the file puts the node when nothing plays.
  bool is_joint = true;  ///< False for a mere container, such as Blender's armature object.
};

/// The joints of a file and every node on the way to one. Parents come before their children.
/// The file's axis convention is folded into the nodes that have no parent.
struct Skeleton {
  std::vector<Node> nodes;

  [[nodiscard]] int size() const { return static_cast<int>(nodes.size()); }
  /// The first node of that name, a joint for preference, or kNoNode.
  [[nodiscard]] int find(std::string_view name) const;
  /// Each node's `rest`.
  [[nodiscard]] Pose rest_pose() const;
  /// The world transforms of a local pose. Exact for uniform and mirrored scale; the shear that
  /// non-uniform scale would hand down is left out.
  [[nodiscard]] Pose to_world(const Pose& local) const;
};

/// How rig files and reports name a node: by its name, or as "#12" where that would be ambiguous.
[[nodiscard]] std::string joint_label(const Skeleton& skeleton, int node);

}  // namespace understudy
