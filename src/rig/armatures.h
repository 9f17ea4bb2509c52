// The separate bodies in one file: actors in a take, a second character, or clothes that came with
// their own copy of the armature.
#pragma once
#include <span>
#include <vector>

#include "understudy/asset.h"
#include "understudy/mapping.h"

namespace understudy {

struct Armature {
  int top = kNoNode;  ///< Its top joint.
  int hips = kNoNode;
  /// Per node of the file: its joints, the props that are no other body's, and all above them.
  std::vector<bool> nodes;
  /// The joints of its copies that sit on joints of its own.
  std::vector<Follower> twins;
  std::vector<bool> copies;  ///< Per node: all the joints of those copies.
};

/// None if the file's joints are all one body. The most complete comes first, unless one holds the
/// `stated` joints.
std::vector<Armature> find_armatures(const Asset& asset, std::span<const int> stated);

/// Some nodes of a skeleton as a skeleton of their own.
struct SubSkeleton {
  /// A node whose parent is not `chosen` gets none.
  SubSkeleton(const Skeleton& whole, const std::vector<bool>& chosen);

  /// The items, one per node of the whole, that belong to the chosen nodes.
  template <typename Item>
  [[nodiscard]] std::vector<Item> pick(const std::vector<Item>& items) const {
    std::vector<Item> picked;
    picked.reserve(outer.size());
    for (const int node : outer) picked.push_back(items[node]);
    return picked;
  }
  /// `mapping`, which is of this skeleton, with the nodes of the whole.
  [[nodiscard]] Mapping in_whole(Mapping mapping) const;

  Skeleton skeleton;
  std::vector<int> outer;  ///< Per node of its own, that of the whole.
  std::vector<int> inner;  ///< The other way, or kNoNode.
};

}  // namespace understudy
