// Reads and sets the turns of the eyes, the jaw and the head, in the axes of a head that faces +Z.
#pragma once
#include <glm/vec2.hpp>
#include <span>

#include "math/math.h"
#include "rig/rig_data.h"

namespace understudy {

/// Radians to the body's left, and up.
using Gaze = glm::vec2;

glm::quat rotation_of(const Gaze& gaze);
Gaze gaze_of(const glm::quat& rotation);

/// A joint as it turns on another, further up.
class Hinged {
 public:
  Hinged() = default;
  /// `base` need not be an ancestor, or a node; then the joint turns on its parent.
  Hinged(const RigData& rig, int node, int base);

  [[nodiscard]] int node() const { return node_; }
  explicit operator bool() const { return node_ != kNoNode; }
  /// The joint, and then those between it and the base.
  [[nodiscard]] std::span<const int> nodes() const { return nodes_; }

  /// From where it rests. `rotation_at(node)` gives a local rotation.
  template <typename Rotations>
  [[nodiscard]] glm::quat turn(const Rotations& rotation_at) const {
    glm::quat world = above_;
    for (std::size_t link = nodes_.size(); link-- > 0;)
      world = world * through_mirrors(rotation_at(nodes_[link]), parent_scales_[link]);
    return nodes_.empty() ? kIdentity : world * glm::conjugate(rest_);
  }
  /// The joint's local rotation for that turn, with those between at rest.
  [[nodiscard]] glm::quat local(const glm::quat& turn) const;

 private:
  int node_ = kNoNode;
  std::vector<int> nodes_;
  std::vector<glm::vec3> parent_scales_;
  glm::quat above_ = kIdentity;  ///< These three are in model space.
  glm::quat parent_ = kIdentity;
  glm::quat rest_ = kIdentity;
};

/// In the order of kFaceSlots.
std::array<Hinged, 3> face_hinges(const RigData& rig);

}  // namespace understudy
