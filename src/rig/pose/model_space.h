// Finds which way is up and forward from the body, whatever the file's header says.
#pragma once
#include <optional>
#include <span>

#include "math/math.h"
#include "understudy/rig.h"

namespace understudy {

Axis nearest_axis(const glm::vec3& direction);
/// The nearest axis if that is within `tolerance` radians, else `direction` itself.
glm::vec3 snap_to_axis(const glm::vec3& direction, float tolerance);

/// The rotation that stands a body in a proper stance along +Y, facing +Z.
glm::quat upright_rotation(const Mapping& mapping, const Pose& stance);

/// The axis along which the body stands in `samples`, if it plainly does so with its feet near the
/// origin's level. A body that lies along an axis does not count.
std::optional<glm::vec3> up_in_motion(const Mapping& mapping, std::span<const Pose> samples);

/// The rotation that takes `up` to +Y and `forward` as near to +Z as it can.
glm::quat model_rotation(const glm::vec3& up, const glm::vec3& forward);

}  // namespace understudy
