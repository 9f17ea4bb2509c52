#pragma once
#include <vector>

#include "understudy/mesh.h"
#include "understudy/skeleton.h"

namespace understudy {

/// The world positions of `mesh`'s vertices when its skeleton is in the pose `world`.
/// Unweighted vertices stay where they were bound.
std::vector<glm::vec3> skin_vertices(const Mesh& mesh, const Skin& skin, const Pose& world);

}  // namespace understudy
