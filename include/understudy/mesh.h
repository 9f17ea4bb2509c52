// Skinned geometry. Retargeting takes the body's shape from it, and also works without.
#pragma once
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <span>
#include <string>
#include <vector>

#include "understudy/material.h"

namespace understudy {

/// The joints that deform a mesh, and where they stood when it was bound.
struct Skin {
  std::vector<int> joints;       ///< Nodes of the skeleton.
  std::vector<glm::dmat4> bind;  ///< World matrix of each joint in the bind pose.
  /// True where the file has no skin, and this one stands for a mesh parented to a joint. Its bind
  /// is then the node pose. With no joint at all, the mesh stays where it is.
  bool rigid = false;
};

/// The pull of one joint on one vertex.
struct Influence {
  int joint = 0;  ///< Index into the skin's `joints`.
  float weight = 0.0F;
};

/// A stretch of a mesh's triangles that shares one material.
struct Surface {
  Material material;
  std::uint32_t first_triangle = 0;
  std::uint32_t triangle_count = 0;
};

/// A blend shape.
struct Morph {
  std::string name;
  float weight = 0.0F;                  ///< When no curve drives it.
  std::vector<std::uint32_t> vertices;  ///< Those that it moves, in rising order.
  std::vector<glm::vec3> offsets;       ///< For each of those, in the space of the positions.
};

/// A vertex in a pose is the weighted sum of `joint world * inverse(bind) * position`.
struct Mesh {
  std::string name;
  int skin = 0;                      ///< Index into the asset's skins.
  std::vector<glm::vec3> positions;  ///< World space, in the skin's bind pose.
  std::vector<glm::vec3> normals;    ///< One per position, or none.
  std::vector<glm::uvec3> triangles;
  std::vector<Surface> surfaces;  ///< They cover all triangles, in order.
  /// Vertex v owns `influences[influence_starts[v]]` up to `influences[influence_starts[v + 1]]`.
  /// Its weights sum to 1; an unweighted vertex owns none.
  std::vector<std::uint32_t> influence_starts;
  std::vector<Influence> influences;

  [[nodiscard]] std::span<const Influence> influences_of(std::size_t vertex) const {
    return {influences.data() + influence_starts[vertex],
            influences.data() + influence_starts[vertex + 1]};
  }

  // Read only with ReadOptions::appearance, like the textures of the materials.
  std::vector<std::vector<glm::vec2>> uvs;  ///< Sets of one per position; (0, 0) is the top left.
  std::vector<glm::vec4> colours;           ///< Linear RGBA; one per position, or none.
  std::vector<Morph> morphs;
};

/// Gives each vertex that has no weights those of the nearest one that has, as the writers do. In
/// formats.
void weigh_bare_vertices(Mesh& mesh);

}  // namespace understudy
