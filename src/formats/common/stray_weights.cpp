#include "formats/common/stray_weights.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>
#include <numeric>

#include "base/text.h"

namespace understudy {

namespace {

/// A speck has at most so many vertices, and hangs on a stretch of skin with at least so many.
constexpr int kLargestSpeck = 24;
constexpr int kSmallestSkin = 500;
/// Its joint has this many times as much skin elsewhere. Else it is the joint's own part.
constexpr int kLeastElsewhere = 10;
/// And none of it is within this share of the mesh's extent, as an eyelid is of its lashes.
constexpr float kLeastDistance = 0.03F;
/// More than these are no accident.
constexpr std::size_t kMostSpecks = 200;
/// Two vertices that share less of their weights go their own ways.
constexpr float kLeastShared = 0.15F;

bool go_together(std::span<const Influence> ours, std::span<const Influence> theirs) {
  float shared = 0.0F;
  for (const Influence& one : ours) {
    for (const Influence& other : theirs)
      shared += one.joint == other.joint ? std::min(one.weight, other.weight) : 0.0F;
    if (shared >= kLeastShared) return true;
  }
  return ours.empty() || theirs.empty();
}

void each_edge(const Mesh& mesh, const auto& visit) {
  for (const glm::uvec3& corners : mesh.triangles) {
    visit(corners.x, corners.y);
    visit(corners.y, corners.z);
    visit(corners.z, corners.x);
  }
}

/// Per vertex, the first of those that it hangs together with, by edges or by its position.
std::vector<std::uint32_t> find_patches(const Mesh& mesh) {
  std::vector<std::uint32_t> patches(mesh.positions.size());
  std::iota(patches.begin(), patches.end(), 0U);
  const auto patch_of = [&](std::uint32_t vertex) {
    while (patches[vertex] != vertex) vertex = patches[vertex] = patches[patches[vertex]];
    return vertex;
  };
  const auto join = [&](std::uint32_t one, std::uint32_t other) {
    if (!go_together(mesh.influences_of(one), mesh.influences_of(other))) return;
    const auto [first, second] = std::minmax({patch_of(one), patch_of(other)});
    patches[second] = first;
  };
  std::vector<std::uint32_t> sorted = patches;
  std::ranges::sort(sorted, {}, [&](std::uint32_t vertex) {
    const glm::vec3& at = mesh.positions[vertex];
    return std::tuple(at.x, at.y, at.z);
  });
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (mesh.positions[sorted[i - 1]] == mesh.positions[sorted[i]]) join(sorted[i - 1], sorted[i]);
  }
  each_edge(mesh, join);
  for (std::uint32_t vertex = 0; vertex < patches.size(); ++vertex)
    patches[vertex] = patch_of(vertex);
  return patches;
}

float extent_of(const Mesh& mesh) {
  glm::vec3 low = mesh.positions.front();
  glm::vec3 high = low;
  for (const glm::vec3& position : mesh.positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  return glm::distance(low, high);
}

int main_joint(const Mesh& mesh, std::size_t vertex) {
  const std::span influences = mesh.influences_of(vertex);
  return influences.empty() ? -1 : std::ranges::max(influences, {}, &Influence::weight).joint;
}

}  // namespace

std::vector<bool> find_strays(const Mesh& mesh) {
  if (mesh.positions.size() < kSmallestSkin) return {};
  std::vector<int> joints(mesh.positions.size());
  for (std::size_t vertex = 0; vertex < joints.size(); ++vertex)
    joints[vertex] = main_joint(mesh, vertex);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> tears;
  each_edge(mesh, [&](std::uint32_t one, std::uint32_t other) {
    if (joints[one] != joints[other] &&
        !go_together(mesh.influences_of(one), mesh.influences_of(other)))
      tears.insert(tears.end(), {{one, other}, {other, one}});
  });
  if (tears.empty()) return {};

  const std::vector<std::uint32_t> patches = find_patches(mesh);
  std::vector<int> sizes(patches.size());
  std::map<int, int> on_joint;
  for (std::size_t vertex = 0; vertex < patches.size(); ++vertex) {
    ++sizes[patches[vertex]];
    ++on_joint[joints[vertex]];
  }
  std::map<std::uint32_t, std::uint32_t> small;  // A vertex of each patch that may be a speck.
  for (const auto& [vertex, neighbour] : tears) {
    const int size = sizes[patches[vertex]];
    if (size <= kLargestSpeck && sizes[patches[neighbour]] >= kSmallestSkin &&
        on_joint[joints[vertex]] > kLeastElsewhere * size)
      small.emplace(patches[vertex], vertex);
  }
  if (small.size() > kMostSpecks) return {};
  std::vector<bool> is_speck(patches.size());
  const float near = kLeastDistance * extent_of(mesh);
  for (const auto& [patch, vertex] : small) {
    is_speck[patch] = true;
    for (std::size_t other = 0; other < patches.size() && is_speck[patch]; ++other) {
      is_speck[patch] = joints[other] != joints[vertex] || sizes[patches[other]] <= kLargestSpeck ||
                        glm::distance(mesh.positions[other], mesh.positions[vertex]) > near;
    }
  }
  if (std::ranges::count(is_speck, true) == 0) return {};
  std::vector<bool> strays(patches.size());
  for (std::size_t vertex = 0; vertex < patches.size(); ++vertex)
    strays[vertex] = is_speck[patches[vertex]];
  return strays;
}

void unbind_strays(Asset& asset) {
  for (Mesh& mesh : asset.meshes) {
    const std::vector<bool> strays = find_strays(mesh);
    if (strays.empty()) continue;
    std::vector<std::uint32_t> starts{0};
    std::vector<Influence> kept;
    for (std::size_t vertex = 0; vertex < strays.size(); ++vertex) {
      if (!strays[vertex]) std::ranges::copy(mesh.influences_of(vertex), std::back_inserter(kept));
      starts.push_back(static_cast<std::uint32_t>(kept.size()));
    }
    mesh.influence_starts = std::move(starts);
    mesh.influences = std::move(kept);
    asset.warnings.push_back(fmt::format(
        "{} vertices of '{}' are weighted to a distant joint and would be drawn into spikes, so "
        "they get their neighbours' weights",
        std::ranges::count(strays, true), mesh.name));
  }
}

}  // namespace understudy
