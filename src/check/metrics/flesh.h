// A character's meshes as one skin, and parts of it.
#pragma once
#include <span>
#include <vector>

#include "check/metrics/performance.h"

namespace understudy::measure {

/// A mesh with its skin.
struct Flesh {
  Mesh mesh;
  Skin skin;

  [[nodiscard]] int size() const { return static_cast<int>(mesh.positions.size()); }
  [[nodiscard]] std::vector<glm::vec3> posed(const Pose& world) const;
  /// The node with the most weight on `vertex`, or kNoNode.
  [[nodiscard]] int main_node(int vertex) const;
  /// Only these vertices, without triangles.
  [[nodiscard]] Flesh points(std::span<const int> vertices) const;
  /// The triangles among `wanted` vertices, with all vertices that share a joint and a cube of
  /// side `cell` merged into one of them. Unlike edge collapse, this never opens a closed surface.
  [[nodiscard]] Flesh thinned(const std::vector<bool>& wanted, std::span<const glm::vec3> standing,
                              float cell) const;
};

/// For each mesh, the side of the skinned hand that holds it as a prop, or Side::Centre.
std::vector<Side> prop_sides(const Performance& body);

/// All meshes but props.
Flesh whole_flesh(const Performance& body);

}  // namespace understudy::measure
