// Euler angles, for the formats that store them.
#pragma once
#include <array>
#include <glm/ext/quaternion_double.hpp>
#include <glm/vec3.hpp>

namespace understudy {

/// The axes (0 is X) in the order in which their rotations act on a point: {0, 1, 2} is Rz * Ry *
/// Rx, which FBX calls XYZ and BVH lists as Zrotation Yrotation Xrotation.
using EulerOrder = std::array<int, 3>;

/// `degrees` holds the rotations about X, Y and Z, whatever the order.
glm::dquat from_euler(const glm::dvec3& degrees, const EulerOrder& order);

/// Of all the angles that give `rotation`, those nearest to `previous`, so that curves never flip.
glm::dvec3 to_euler(const glm::dquat& rotation, const EulerOrder& order,
                    const glm::dvec3& previous = glm::dvec3(0.0));

}  // namespace understudy
