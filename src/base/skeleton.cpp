#include "understudy/skeleton.h"

#include "math/math.h"

namespace understudy {

int Skeleton::find(std::string_view name) const {
  int container = kNoNode;
  for (int node = 0; node < size(); ++node) {
    if (nodes[node].name != name) continue;
    if (nodes[node].is_joint) return node;
    if (container == kNoNode) container = node;
  }
  return container;
}

Pose Skeleton::rest_pose() const {
  Pose pose;
  pose.reserve(nodes.size());
  for (const Node& node : nodes) pose.push_back(node.rest);
  return pose;
}

Pose Skeleton::to_world(const Pose& local) const {
  Pose world(nodes.size());
  for (int node = 0; node < size(); ++node) {
    const int parent = nodes[node].parent;
    world[node] = parent == kNoNode ? local[node] : compose(world[parent], local[node]);
  }
  return world;
}

}  // namespace understudy
