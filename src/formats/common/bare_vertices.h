// Vertices of a skinned mesh that have no weight. They would stay behind as the body walks off.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "understudy/asset.h"

namespace understudy {

/// Blender's glTF exporter binds the vertices that have no weight to a joint of this name.
inline constexpr std::string_view kNeutralBone = "neutral_bone";

/// Makes the vertices on that joint bare again, in each mesh that has others.
void unbind_neutral_bone(Asset& asset);

/// Counts only those that a triangle uses.
int count_bare_vertices(const Mesh& mesh);
bool has_bare_vertices(const Asset& asset);

/// For each vertex, the nearest one that has weights: itself if it has, or if none has.
std::vector<std::uint32_t> find_donors(std::span<const glm::vec3> positions,
                                       const std::vector<bool>& weighted);

}  // namespace understudy
