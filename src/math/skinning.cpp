#include "math/skinning.h"

#include "math/math.h"

namespace understudy {

std::vector<glm::vec3> skin_vertices(const Mesh& mesh, const Skin& skin, const Pose& world) {
  std::vector<glm::mat4> moves;
  moves.reserve(skin.joints.size());
  for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
    moves.emplace_back(to_matrix(world[skin.joints[joint]]) * glm::inverse(skin.bind[joint]));
  }
  std::vector<glm::vec3> posed = mesh.positions;
  for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
    const std::uint32_t first = mesh.influence_starts[vertex];
    const std::uint32_t last = mesh.influence_starts[vertex + 1];
    if (first == last) continue;
    const glm::vec4 bound(mesh.positions[vertex], 1.0F);
    glm::vec4 sum(0.0F);
    for (std::uint32_t i = first; i < last; ++i) {
      sum += mesh.influences[i].weight * (moves[mesh.influences[i].joint] * bound);
    }
    posed[vertex] = sum;
  }
  return posed;
}

}  // namespace understudy
