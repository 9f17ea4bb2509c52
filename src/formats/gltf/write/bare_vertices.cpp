// Gives weights to the vertices of the user's own skinned meshes that have none.
#include "formats/common/bare_vertices.h"

#include <algorithm>
#include <glm/gtc/type_precision.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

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
  std::vector<std::size_t> starts{0};  ///< Of each primitive, and the end.

  /// `neutral` is the index of the skin's neutral bone, or -1.
  void add(const Value& attributes, int neutral, Accessors& accessors) {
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
      all.add(primitive["attributes"], neutral, accessors);
    }
    all.starts.push_back(all.positions.size());
  }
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
