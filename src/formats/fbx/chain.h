// An FBX node's chain of transforms, and its relation to the Transform of a skeleton's node.
#pragma once
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include "math/euler.h"
#include "understudy/skeleton.h"

namespace understudy::fbx {

/// The three properties of a node that takes animate, in the file's units and in degrees.
struct Channels {
  glm::dvec3 translation{0.0};
  glm::dvec3 rotation{0.0};
  glm::dvec3 scaling{1.0};
};

/// How a node takes on its parent's scale, in the order of the InheritType property.
enum class Inherit : std::uint8_t {
  PerAxis,     ///< RrSs: along the node's own axes, so there is no shear.
  Matrix,      ///< RSrs: a plain product of matrices.
  Compensated  ///< Rrs: the parent's own scale moves the node but does not size it.
};

/// The fixed part of T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1.
struct Chain {
  glm::dvec3 rotation_offset{0.0};
  glm::dvec3 rotation_pivot{0.0};
  glm::dvec3 scaling_offset{0.0};
  glm::dvec3 scaling_pivot{0.0};
  glm::dquat pre_rotation{1.0, 0.0, 0.0, 0.0};
  glm::dquat post_rotation{1.0, 0.0, 0.0, 0.0};
  EulerOrder order{0, 1, 2};
  Inherit inherit = Inherit::Matrix;

  /// Whether turning or scaling the node moves its origin.
  [[nodiscard]] bool has_pivots() const;
  /// The node's whole rotation, given its Lcl Rotation.
  [[nodiscard]] glm::dquat rotation(const glm::dvec3& degrees) const;
  /// The Lcl Rotation nearest to `previous` that gives the whole `rotation`.
  [[nodiscard]] glm::dvec3 degrees(const glm::dquat& rotation, const glm::dvec3& previous) const;
  /// What pivots and offsets add to Lcl Translation, given the whole rotation.
  [[nodiscard]] glm::dvec3 shift(const glm::dquat& rotation, const glm::dvec3& scaling) const;
};

/// A node in the world, with its scale kept apart for the sake of its children's inherit types.
struct Placement {
  glm::dmat4 unscaled{1.0};
  glm::dvec3 inherited_scale{1.0};  ///< From the ancestors, and not part of `unscaled`.
  glm::dvec3 own_scale{1.0};

  [[nodiscard]] glm::dvec3 scale() const { return inherited_scale * own_scale; }
  [[nodiscard]] glm::dmat4 matrix() const;
  [[nodiscard]] Placement child(const Chain& chain, const Channels& channels) const;
};

/// From a file's units and axes to metres, Y up and right-handed.
struct Space {
  double metres_per_unit = 0.01;
  glm::dmat4 axes{1.0};

  /// Only the translation is scaled to metres; the axis vectors keep their lengths.
  [[nodiscard]] glm::dmat4 to_asset(glm::dmat4 world) const;
};

/// Converts one node between its Channels and its local Transform in the skeleton.
class NodeConverter {
 public:
  /// `parent` is the parent in the node pose, or null for a node at the top.
  NodeConverter(const Chain& chain, const Space& space, const Placement* parent);

  [[nodiscard]] Transform to_local(const Channels& channels,
                                   const glm::dvec3& parent_scaling) const;
  /// The inverse of `to_local`, with the angles nearest to `previous_degrees`.
  [[nodiscard]] Channels to_channels(Transform local, const glm::dvec3& parent_scaling,
                                     const glm::dvec3& previous_degrees) const;

 private:
  Chain chain_;
  double metres_per_unit_;
  bool at_top_;
  Transform axes_;
  /// A skeleton's mirrors always flip a child's rotation; in FBX these ones do not.
  glm::vec3 unseen_mirrors_{1.0F};
};

}  // namespace understudy::fbx
