#include "retarget/face/hinges.h"

#include "base/slots.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"

namespace understudy {

glm::quat rotation_of(const Gaze& gaze) {
  return glm::angleAxis(gaze.x, kUp) * glm::angleAxis(-gaze.y, kLeft);
}

Gaze gaze_of(const glm::quat& rotation) {
  const glm::vec3 ahead = rotation * kForward;
  return {std::atan2(ahead.x, ahead.z), std::atan2(ahead.y, std::hypot(ahead.x, ahead.z))};
}

Hinged::Hinged(const RigData& rig, int node, int base) : node_(node) {
  if (node == kNoNode) return;
  const std::vector<Node>& nodes = rig.skeleton.nodes;
  if (base == kNoNode || !is_ancestor(rig.skeleton, base, node)) base = nodes[node].parent;
  const auto parent_of = [&](int child) {
    const int parent = nodes[child].parent;
    return parent == kNoNode ? Transform{.rotation = rig.to_model} : rig.aligned[parent];
  };
  for (int link = node; link != base; link = nodes[link].parent) {
    nodes_.push_back(link);
    parent_scales_.push_back(parent_of(link).scale);
  }
  above_ = parent_of(nodes_.back()).rotation;
  parent_ = parent_of(node).rotation;
  rest_ = rig.aligned[node].rotation;
}

glm::quat Hinged::local(const glm::quat& turn) const {
  return through_mirrors(glm::conjugate(parent_) * turn * rest_, parent_scales_.front());
}

std::array<Hinged, 3> face_hinges(const RigData& rig) {
  std::array<Hinged, 3> hinges;
  for (std::size_t index = 0; index < hinges.size(); ++index)
    hinges[index] = {rig, rig.mapping.node(kFaceSlots[index]), rig.mapping.node(Slot::Head)};
  return hinges;
}

}  // namespace understudy
