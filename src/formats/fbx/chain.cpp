#include "formats/fbx/chain.h"

#include "math/math.h"

namespace understudy::fbx {
namespace {

/// A collapsed axis cannot be compensated for, so it counts as 1.
glm::dvec3 compensable(const glm::dvec3& scale) {
  const auto one = [](double value) { return std::abs(value) > 1e-12 ? value : 1.0; };
  return {one(scale.x), one(scale.y), one(scale.z)};
}

}  // namespace

bool Chain::has_pivots() const {
  const glm::dvec3 zero(0.0);
  return rotation_pivot != zero || scaling_offset != zero || scaling_pivot != zero;
}

glm::dquat Chain::rotation(const glm::dvec3& degrees) const {
  return pre_rotation * from_euler(degrees, order) * glm::conjugate(post_rotation);
}

glm::dvec3 Chain::degrees(const glm::dquat& rotation, const glm::dvec3& previous) const {
  return to_euler(glm::conjugate(pre_rotation) * rotation * post_rotation, order, previous);
}

glm::dvec3 Chain::shift(const glm::dquat& rotation, const glm::dvec3& scaling) const {
  if (!has_pivots()) return rotation_offset;
  return rotation_offset + rotation_pivot +
         rotation * (scaling_offset + scaling_pivot - scaling * scaling_pivot - rotation_pivot);
}

glm::dmat4 Placement::matrix() const {
  glm::dmat4 scaled = unscaled;
  for (int axis = 0; axis < 3; ++axis) scaled[axis] *= scale()[axis];
  return scaled;
}

Placement Placement::child(const Chain& chain, const Channels& channels) const {
  const glm::dquat rotation = chain.rotation(channels.rotation);
  const glm::dvec3 origin = channels.translation + chain.shift(rotation, channels.scaling);
  glm::dmat4 local = glm::mat4_cast(rotation);
  if (chain.inherit == Inherit::Matrix) {
    local[3] = glm::dvec4(origin, 1.0);
    return {.unscaled = matrix() * local, .own_scale = channels.scaling};
  }
  local[3] = glm::dvec4(origin * scale(), 1.0);
  return {.unscaled = unscaled * local,
          .inherited_scale = chain.inherit == Inherit::PerAxis ? scale() : inherited_scale,
          .own_scale = channels.scaling};
}

glm::dmat4 Space::to_asset(glm::dmat4 world) const {
  world[3] = glm::dvec4(glm::dvec3(world[3]) * metres_per_unit, 1.0);
  return axes * world;
}

NodeConverter::NodeConverter(const Chain& chain, const Space& space, const Placement* parent)
    : chain_(chain),
      metres_per_unit_(space.metres_per_unit),
      at_top_(parent == nullptr),
      axes_(decompose(space.axes)) {
  if (parent != nullptr && chain.inherit != Inherit::Matrix) unseen_mirrors_ = parent->scale();
}

Transform NodeConverter::to_local(const Channels& channels,
                                  const glm::dvec3& parent_scaling) const {
  const glm::dquat rotation = chain_.rotation(channels.rotation);
  const glm::dvec3 origin = channels.translation + chain_.shift(rotation, channels.scaling);
  const bool compensated = chain_.inherit == Inherit::Compensated;
  const Transform local{
      .translation = origin * metres_per_unit_,
      .rotation = through_mirrors(glm::quat(rotation), unseen_mirrors_),
      .scale = compensated ? channels.scaling / compensable(parent_scaling) : channels.scaling};
  return at_top_ ? compose(axes_, local) : local;
}

Channels NodeConverter::to_channels(Transform local, const glm::dvec3& parent_scaling,
                                    const glm::dvec3& previous_degrees) const {
  if (at_top_) local = relative_to(axes_, local);
  const glm::dquat rotation =
      glm::normalize(glm::dquat(through_mirrors(local.rotation, unseen_mirrors_)));
  glm::dvec3 scaling = local.scale;
  if (chain_.inherit == Inherit::Compensated) scaling *= compensable(parent_scaling);
  return {.translation =
              glm::dvec3(local.translation) / metres_per_unit_ - chain_.shift(rotation, scaling),
          .rotation = chain_.degrees(rotation, previous_degrees),
          .scaling = scaling};
}

}  // namespace understudy::fbx
