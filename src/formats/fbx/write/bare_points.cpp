// Gives weights to the points of the user's own skinned meshes that have none, or stray ones.
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "formats/common/bare_vertices.h"
#include "formats/common/stray_weights.h"
#include "formats/fbx/write/draft.h"

namespace understudy::fbx {
namespace {

struct ClusterWeights {
  const Object* cluster = nullptr;
  std::vector<std::int32_t> points;
  std::vector<double> weights;

  [[nodiscard]] bool holds(std::size_t at, std::size_t point_count) const {
    return weights[at] > 1e-12 && static_cast<std::size_t>(points[at]) < point_count;
  }
};

std::vector<ClusterWeights> weights_of(const Object& skin, ArrayDecoder& decoder) {
  std::vector<ClusterWeights> all;
  for (const Object* cluster : skin.parts("Deformer", "Cluster")) {
    if (cluster->parts("Model").empty()) continue;
    ClusterWeights& read = all.emplace_back(
        ClusterWeights{cluster, decoder.numbers<std::int32_t>(cluster->record->child("Indexes")),
                       decoder.numbers<double>(cluster->record->child("Weights"))});
    read.weights.resize(read.points.size());
  }
  return all;
}

/// Takes the weights of stray points away. Returns the clusters that lost some.
std::vector<bool> unweigh_strays(const std::vector<glm::vec3>& positions,
                                 std::span<const std::int32_t> corners,
                                 std::vector<ClusterWeights>& clusters) {
  Mesh mesh{.positions = positions, .influence_starts = {0}};
  // The last corner of a polygon is written as its complement.
  const auto point_at = [&](std::size_t at) { return std::max(corners[at], ~corners[at]); };
  for (std::size_t at = 0, first = 0; at < corners.size(); ++at) {
    if (at >= first + 2) {
      const glm::uvec3 triangle(point_at(first), point_at(at - 1), point_at(at));
      if (std::max({triangle.x, triangle.y, triangle.z}) < positions.size())
        mesh.triangles.push_back(triangle);
    }
    if (corners[at] < 0) first = at + 1;
  }
  std::vector<std::vector<Influence>> per_point(positions.size());
  for (int joint = 0; joint < std::ssize(clusters); ++joint) {
    const ClusterWeights& cluster = clusters[joint];
    for (std::size_t at = 0; at < cluster.points.size(); ++at) {
      if (cluster.holds(at, positions.size()))
        per_point[cluster.points[at]].push_back({joint, static_cast<float>(cluster.weights[at])});
    }
  }
  for (const std::vector<Influence>& influences : per_point) {
    mesh.influences.insert(mesh.influences.end(), influences.begin(), influences.end());
    mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
  }
  const std::vector<bool> strays = find_strays(mesh);
  std::vector<bool> changed(clusters.size());
  for (std::size_t joint = 0; joint < clusters.size(); ++joint) {
    ClusterWeights& cluster = clusters[joint];
    for (std::size_t at = 0; at < cluster.points.size(); ++at) {
      if (!cluster.holds(at, strays.size()) || !strays[cluster.points[at]]) continue;
      cluster.weights[at] = 0.0;
      changed[joint] = true;
    }
  }
  return changed;
}

void weigh_geometry(Draft& draft, const Object& geometry, const Object& skin,
                    ArrayDecoder& decoder) {
  const std::vector<float> numbers = decoder.numbers<float>(geometry.record->child("Vertices"));
  std::vector<glm::vec3> positions(numbers.size() / 3);
  for (std::size_t at = 0; at < positions.size(); ++at) {
    positions[at] = glm::make_vec3(&numbers[3 * at]);
  }
  std::vector<ClusterWeights> clusters = weights_of(skin, decoder);
  const std::vector<bool> changed = unweigh_strays(
      positions, decoder.numbers<std::int32_t>(geometry.record->child("PolygonVertexIndex")),
      clusters);
  std::vector<bool> weighted(positions.size());
  for (const ClusterWeights& cluster : clusters) {
    for (std::size_t at = 0; at < cluster.points.size(); ++at) {
      if (cluster.holds(at, positions.size())) weighted[cluster.points[at]] = true;
    }
  }
  std::multimap<std::uint32_t, std::uint32_t> takers;  // By donor.
  const std::vector<std::uint32_t> donors = find_donors(positions, weighted);
  for (std::uint32_t point = 0; point < donors.size(); ++point) {
    if (donors[point] != point) takers.emplace(donors[point], point);
  }
  for (ClusterWeights& cluster : clusters) {
    const std::size_t own = cluster.points.size();
    for (std::size_t at = 0; at < own; ++at) {
      if (!cluster.holds(at, positions.size())) continue;
      for (auto [taker, end] = takers.equal_range(cluster.points[at]); taker != end; ++taker) {
        cluster.points.push_back(static_cast<std::int32_t>(taker->second));
        cluster.weights.push_back(cluster.weights[at]);
      }
    }
    if (cluster.points.size() == own && !changed[&cluster - clusters.data()]) continue;
    Record& copy = draft.copy_of(*cluster.cluster);
    copy.ensure("Indexes").values = {draft.arena.array<std::int32_t>('i', cluster.points)};
    copy.ensure("Weights").values = {draft.arena.array<double>('d', cluster.weights)};
  }
}

}  // namespace

void weigh_bare_points(Draft& draft) {
  ArrayDecoder decoder;
  for (const Object& object : draft.document.scene.objects.all()) {
    const std::vector<const Object*> skins = object.parts("Deformer", "Skin");
    if (object.kind == "Geometry" && skins.size() == 1) {
      weigh_geometry(draft, object, *skins.front(), decoder);
    }
  }
}

}  // namespace understudy::fbx
