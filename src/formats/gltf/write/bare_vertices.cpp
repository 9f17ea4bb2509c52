// Gives weights to the vertices of the user's own skinned meshes that have none, or stray ones.
#include "formats/common/bare_vertices.h"

#include <algorithm>
#include <glm/gtc/type_precision.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>

#include "formats/common/stray_weights.h"
#include "formats/gltf/draco.h"
#include "formats/gltf/write/draft.h"

namespace understudy::gltf {
namespace {

/// Those of all the primitives of a mesh, with their first four weights.
struct WeightedVertices {
  std::vector<glm::vec3> positions;
  std::vector<glm::u16vec4> joints;
  std::vector<glm::vec4> weights;
  std::vector<bool> weighted;
  std::vector<glm::uvec3> triangles;
  std::vector<std::size_t> starts{0};  ///< Of each primitive, and the end.

  /// `neutral` is the index of the skin's neutral bone, or -1.
  void add(const Value& primitive, int neutral, Accessors& accessors) {
    const Value attributes = primitive["attributes"];
    const auto first = static_cast<std::uint32_t>(positions.size());
    const std::vector<float> places = accessors.floats(attributes["POSITION"], 3);
    const auto four_each = [&](std::string_view name) {
      std::vector<float> values;
      if (attributes[name]) values = accessors.floats(attributes[name], 4);
      values.resize(places.size() / 3 * 4);
      return values;
    };
    const std::vector<float> indices = four_each("JOINTS_0");
    const std::vector<float> shares = four_each("WEIGHTS_0");
    for (std::size_t vertex = 0; vertex < places.size() / 3; ++vertex) {
      positions.push_back(glm::make_vec3(&places[3 * vertex]));
      joints.emplace_back(glm::clamp(glm::make_vec4(&indices[4 * vertex]), 0.0F, 65535.0F));
      weights.push_back(glm::make_vec4(&shares[4 * vertex]));
      const glm::vec4 counts = glm::notEqual(glm::ivec4(joints.back()), glm::ivec4(neutral));
      weighted.push_back(glm::any(glm::greaterThan(counts * weights.back(), glm::vec4(0.0F))));
    }
    constexpr std::size_t kTriangles = 4;
    if (primitive["mode"] && primitive["mode"].whole() != kTriangles) return;
    std::vector<std::uint32_t> corners(places.size() / 3);
    std::iota(corners.begin(), corners.end(), 0U);
    if (primitive["indices"]) corners = accessors.integers(primitive["indices"], 1);
    for (std::size_t at = 0; at + 2 < corners.size(); at += 3) {
      if (std::max({corners[at], corners[at + 1], corners[at + 2]}) < places.size() / 3)
        triangles.push_back(glm::make_vec3(&corners[at]) + first);
    }
  }

  void unweigh_strays() {
    Mesh mesh{.positions = positions, .triangles = std::move(triangles), .influence_starts = {0}};
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
      for (int i = 0; i < 4 && weighted[vertex]; ++i) {
        if (weights[vertex][i] > 0.0F)
          mesh.influences.push_back({joints[vertex][i], weights[vertex][i]});
      }
      mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
    }
    const std::vector<bool> strays = find_strays(mesh);
    for (std::size_t vertex = 0; vertex < strays.size(); ++vertex)
      weighted[vertex] = weighted[vertex] && !strays[vertex];
  }
};

void weigh_mesh(Draft& draft, const Value& root, std::size_t mesh, const Value& skin,
                Accessors& accessors) {
  int neutral = -1;
  for (std::size_t joint = 0; joint < skin["joints"].size(); ++joint) {
    if (skin["joints"][joint].follow("nodes")["name"].text() == kNeutralBone)
      neutral = static_cast<int>(joint);
  }
  WeightedVertices all;
  for (const Value& primitive : root["meshes"][mesh]["primitives"].items()) {
    if (primitive["attributes"]["POSITION"] && !primitive["extensions"][kDracoExtension]) {
      all.add(primitive, neutral, accessors);
    }
    all.starts.push_back(all.positions.size());
  }
  all.unweigh_strays();
  const std::vector<std::uint32_t> donors = find_donors(all.positions, all.weighted);
  for (std::size_t primitive = 0; primitive + 1 < all.starts.size(); ++primitive) {
    std::vector<glm::u16vec4> joints;
    std::vector<glm::vec4> weights;
    bool changes = false;
    for (std::size_t vertex = all.starts[primitive]; vertex < all.starts[primitive + 1]; ++vertex) {
      joints.push_back(all.joints[donors[vertex]]);
      glm::vec4& own = weights.emplace_back(all.weights[donors[vertex]]);
      if (donors[vertex] == vertex) continue;
      own /= glm::dot(own, glm::vec4(1.0F));  // The donor may have more than four.
      changes = true;
    }
    if (!changes) continue;
    const auto add = [&](const char* name, std::string_view bytes, Component component) {
      const std::size_t accessor = draft.add_accessor(bytes, component, 4, Use::Vertices);
      draft.json["meshes"][mesh]["primitives"][primitive]["attributes"][name] = accessor;
    };
    add("JOINTS_0", bytes_of(joints), Component::Uint16);
    add("WEIGHTS_0", bytes_of(weights), Component::Float);
  }
}

}  // namespace

void weigh_bare_vertices(Draft& draft, const GltfDocument& document) {
  const Value root = document.root();
  std::map<std::size_t, Value> skins;  // By mesh.
  for (const Value& node : root["nodes"].items()) {
    if (node["skin"] && node["mesh"])
      skins.emplace(node["mesh"].index_in("meshes"), node["skin"].follow("skins"));
  }
  Accessors accessors(document);
  for (const auto& [mesh, skin] : skins) weigh_mesh(draft, root, mesh, skin, accessors);
}

}  // namespace understudy::gltf
