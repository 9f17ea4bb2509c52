#include "formats/common/bare_vertices.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <limits>
#include <numeric>

namespace understudy {
namespace {

std::vector<bool> weighted_vertices(const Mesh& mesh) {
  std::vector<bool> weighted(mesh.positions.size());
  for (std::size_t vertex = 0; vertex < weighted.size(); ++vertex) {
    weighted[vertex] = mesh.influence_starts[vertex] != mesh.influence_starts[vertex + 1];
  }
  return weighted;
}

bool lacks_weights(const Mesh& mesh) {
  return std::ranges::adjacent_find(mesh.influence_starts) != mesh.influence_starts.end();
}

/// A k-d tree in an array: the middle of each stretch splits it, along X, Y and Z in turn.
class VertexTree {
 public:
  VertexTree(std::span<const glm::vec3> positions, std::vector<std::uint32_t> vertices)
      : positions_(positions), vertices_(std::move(vertices)) {
    split(vertices_, 0);
  }

  [[nodiscard]] std::uint32_t nearest(std::uint32_t vertex) const {
    Found found{vertex};
    search(vertices_, 0, positions_[vertex], found);
    return found.vertex;
  }

 private:
  struct Found {
    std::uint32_t vertex = 0;
    float distance = std::numeric_limits<float>::max();
  };

  void split(std::span<std::uint32_t> stretch, int axis) {
    if (stretch.size() < 2) return;
    const std::size_t half = stretch.size() / 2;
    std::ranges::nth_element(stretch, stretch.begin() + std::ssize(stretch) / 2, {},
                             [&](std::uint32_t at) { return std::pair(positions_[at][axis], at); });
    split(stretch.first(half), (axis + 1) % 3);
    split(stretch.subspan(half + 1), (axis + 1) % 3);
  }

  void search(std::span<const std::uint32_t> stretch, int axis, const glm::vec3& place,
              Found& found) const {
    if (stretch.empty()) return;
    const std::size_t half = stretch.size() / 2;
    const glm::vec3 offset = place - positions_[stretch[half]];
    if (glm::length(offset) < found.distance) found = {stretch[half], glm::length(offset)};
    const auto below = stretch.first(half);
    const auto above = stretch.subspan(half + 1);
    search(offset[axis] < 0.0F ? below : above, (axis + 1) % 3, place, found);
    if (std::abs(offset[axis]) < found.distance) {
      search(offset[axis] < 0.0F ? above : below, (axis + 1) % 3, place, found);
    }
  }

  std::span<const glm::vec3> positions_;
  std::vector<std::uint32_t> vertices_;
};

}  // namespace

void unbind_neutral_bone(Asset& asset) {
  const int neutral = asset.skeleton.find(kNeutralBone);
  for (Mesh& mesh : asset.meshes) {
    const auto is_neutral = [&](const Influence& influence) {
      return influence.weight == 1.0F && asset.skins[mesh.skin].joints[influence.joint] == neutral;
    };
    if (neutral == kNoNode || std::ranges::all_of(mesh.influences, is_neutral)) continue;
    std::vector<Influence> kept;
    std::uint32_t at = 0;
    for (std::uint32_t& start : mesh.influence_starts) {
      for (; at < start; ++at) {
        if (!is_neutral(mesh.influences[at])) kept.push_back(mesh.influences[at]);
      }
      start = static_cast<std::uint32_t>(kept.size());
    }
    mesh.influences = std::move(kept);
  }
}

int count_bare_vertices(const Mesh& mesh) {
  if (!lacks_weights(mesh)) return 0;
  std::vector<bool> settled = weighted_vertices(mesh);
  int count = 0;
  for (const glm::uvec3& corners : mesh.triangles) {
    for (const std::uint32_t vertex : {corners.x, corners.y, corners.z}) {
      count += settled[vertex] ? 0 : 1;
      settled[vertex] = true;
    }
  }
  return count;
}

bool has_bare_vertices(const Asset& asset) {
  return std::ranges::any_of(asset.meshes, [&](const Mesh& mesh) {
    return !asset.skins[mesh.skin].rigid && count_bare_vertices(mesh) > 0;
  });
}

std::vector<std::uint32_t> find_donors(std::span<const glm::vec3> positions,
                                       const std::vector<bool>& weighted) {
  std::vector<std::uint32_t> donors(positions.size());
  std::iota(donors.begin(), donors.end(), 0U);
  if (std::ranges::count(weighted, false) == 0) return donors;
  std::vector<std::uint32_t> givers = donors;
  std::erase_if(givers, [&](std::uint32_t vertex) { return !weighted[vertex]; });
  const VertexTree tree(positions, std::move(givers));
  for (std::uint32_t& donor : donors) {
    if (!weighted[donor]) donor = tree.nearest(donor);
  }
  return donors;
}

void weigh_bare_vertices(Mesh& mesh) {
  if (!lacks_weights(mesh) || mesh.influences.empty()) return;
  std::vector<std::uint32_t> starts{0};
  std::vector<Influence> influences;
  for (const std::uint32_t donor : find_donors(mesh.positions, weighted_vertices(mesh))) {
    influences.insert(influences.end(), mesh.influences.begin() + mesh.influence_starts[donor],
                      mesh.influences.begin() + mesh.influence_starts[donor + 1]);
    starts.push_back(static_cast<std::uint32_t>(influences.size()));
  }
  mesh.influence_starts = std::move(starts);
  mesh.influences = std::move(influences);
}

}  // namespace understudy
