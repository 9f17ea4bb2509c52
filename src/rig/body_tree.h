#pragma once
#include <span>
#include <vector>

#include "understudy/mapping.h"

namespace understudy {

/// In the skeleton's own hierarchy.
bool is_ancestor(const Skeleton& skeleton, int above, int node);
/// The node without a parent that `node` is below, or is.
int top_node_of(const Skeleton& skeleton, int node);
/// The joints that have no joint above them.
std::vector<int> top_joints(const Skeleton& skeleton);

/// The tree of what carries what in the body. It is the skeleton's own hierarchy, except where that
/// is not anatomy: a foot under an IK control, thighs under the spine, a face that is its own root.
/// The hips have no parent. Poses here are world poses.
class BodyTree {
 public:
  BodyTree() = default;
  BodyTree(const Skeleton& skeleton, const Mapping& mapping);

  [[nodiscard]] int parent(int node) const { return parents_[node]; }
  /// All nodes, each after its parent.
  [[nodiscard]] std::span<const int> order() const { return order_; }
  /// `node` and all that it carries.
  [[nodiscard]] std::span<const int> branch(int node) const {
    return order().subspan(indices_[node], sizes_[node]);
  }
  [[nodiscard]] bool carries(int ancestor, int node) const {
    return indices_[node] >= indices_[ancestor] &&
           indices_[node] < indices_[ancestor] + sizes_[ancestor];
  }

  /// Each node relative to its parent, and back.
  [[nodiscard]] Pose to_relative(const Pose& world) const;
  [[nodiscard]] Pose to_world(const Pose& relative) const;

  /// Rotates the branch at `node` about that node, by a world rotation.
  void rotate(Pose& world, int node, const glm::quat& rotation) const;
  /// Gives `node` this world rotation; its branch goes along.
  void orient(Pose& world, int node, const glm::quat& rotation) const;
  void shift(Pose& world, int node, const glm::vec3& offset) const;

 private:
  void attach(int node, int parent);
  void sort();

  std::vector<int> parents_;
  std::vector<int> order_;
  std::vector<int> indices_;
  std::vector<int> sizes_;
};

}  // namespace understudy
