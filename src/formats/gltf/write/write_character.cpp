// Builds a document for a character that has none of its own.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/common/images.h"
#include "formats/gltf/write/draft.h"

namespace understudy::gltf {
namespace {

std::vector<float> floats_of(const std::vector<glm::vec3>& vectors) {
  std::vector<float> values;
  for (const glm::vec3& v : vectors) values.insert(values.end(), {v.x, v.y, v.z});
  return values;
}

/// Unweighted vertices go to `still_joint`.
void add_weights(Draft& draft, const Mesh& mesh, int still_joint, Json& attributes) {
  const std::size_t count = mesh.positions.size();
  const Influence still{still_joint, 1.0F};
  std::vector<std::vector<std::uint16_t>> joints;
  std::vector<std::vector<float>> weights;
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    std::span own(mesh.influences.data() + mesh.influence_starts[vertex],
                  mesh.influences.data() + mesh.influence_starts[vertex + 1]);
    if (own.empty()) own = {&still, 1};
    for (std::size_t slot = 0; slot < own.size(); ++slot) {
      if (slot / 4 == joints.size()) {
        limits::kDecodedBytes.check((slot + 4) * count * sizeof(Influence));
        joints.emplace_back(4 * count);
        weights.emplace_back(4 * count);
      }
      joints[slot / 4][(4 * vertex) + (slot % 4)] = static_cast<std::uint16_t>(own[slot].joint);
      weights[slot / 4][(4 * vertex) + (slot % 4)] = own[slot].weight;
    }
  }
  for (std::size_t set = 0; set < joints.size(); ++set) {
    attributes[fmt::format("JOINTS_{}", set)] =
        draft.add_accessor(bytes_of(joints[set]), Component::Uint16, 4, Use::Vertices);
    attributes[fmt::format("WEIGHTS_{}", set)] =
        draft.add_accessor(bytes_of(weights[set]), Component::Float, 4, Use::Vertices);
  }
}

Json add_attributes(Draft& draft, const Mesh& mesh) {
  const auto add = [&](const auto& values, std::size_t width) {
    return draft.add_accessor(bytes_of(values), Component::Float, width, Use::Vertices);
  };
  Json attributes{
      {"POSITION", draft.add_bounded_accessor(floats_of(mesh.positions), 3, Use::Vertices)}};
  if (!mesh.normals.empty()) attributes["NORMAL"] = add(mesh.normals, 3);
  for (std::size_t set = 0; set < mesh.uvs.size(); ++set) {
    attributes[fmt::format("TEXCOORD_{}", set)] = add(mesh.uvs[set], 2);
  }
  std::vector<glm::vec4> colours = mesh.colours;
  for (glm::vec4& colour : colours) colour = glm::clamp(colour, 0.0F, 1.0F);
  if (!colours.empty()) attributes["COLOR_0"] = add(colours, 4);
  return attributes;
}

/// Sparse, since a shape of the face moves little of the body.
std::size_t add_target(Draft& draft, const Morph& morph, std::size_t vertex_count) {
  const bool moves_all = morph.offsets.size() == vertex_count;
  glm::vec3 least = moves_all ? morph.offsets[0] : glm::vec3(0.0F);
  glm::vec3 most = least;
  for (const glm::vec3& offset : morph.offsets) {
    least = glm::min(least, offset);
    most = glm::max(most, offset);
  }
  Json accessor{{"componentType", static_cast<int>(Component::Float)},
                {"count", vertex_count},
                {"type", "VEC3"},
                {"min", {least.x, least.y, least.z}},
                {"max", {most.x, most.y, most.z}}};
  if (!morph.offsets.empty()) {
    accessor["sparse"] = {{"count", morph.offsets.size()},
                          {"indices",
                           {{"bufferView", draft.add_view(bytes_of(morph.vertices))},
                            {"componentType", static_cast<int>(Component::Uint32)}}},
                          {"values", {{"bufferView", draft.add_view(bytes_of(morph.offsets))}}}};
  }
  return draft.append("accessors", std::move(accessor));
}

class MeshWriter {
 public:
  explicit MeshWriter(Draft& draft) : draft_(draft) {}

  /// Returns the mesh's index. Without a `still_joint` it gets no weights.
  std::size_t add(const Mesh& mesh, std::optional<int> still_joint) {
    Json shared{{"attributes", add_attributes(draft_, mesh)}};
    if (still_joint) add_weights(draft_, mesh, *still_joint, shared["attributes"]);
    Json stated{{"name", mesh.name}};
    for (const Morph& morph : mesh.morphs) {
      shared["targets"].push_back({{"POSITION", add_target(draft_, morph, mesh.positions.size())}});
      stated["weights"].push_back(morph.weight);
      stated["extras"]["targetNames"].push_back(morph.name);
    }
    for (const Surface& surface : mesh.surfaces) {
      const std::string_view corners = bytes_of(mesh.triangles)
                                           .substr(surface.first_triangle * sizeof(glm::uvec3),
                                                   surface.triangle_count * sizeof(glm::uvec3));
      Json primitive = shared;
      primitive["indices"] = draft_.add_accessor(corners, Component::Uint32, 1, Use::Indices);
      primitive["material"] = index_of("materials", describe(surface.material));
      stated["primitives"].push_back(std::move(primitive));
    }
    return draft_.append("meshes", std::move(stated));
  }

 private:
  /// Adds `item` unless the list has its like.
  std::size_t index_of(const char* list, Json item) {
    const Json& known = draft_.json[list];
    for (std::size_t index = 0; index < known.size(); ++index) {
      if (known[index] == item) return index;
    }
    return draft_.append(list, std::move(item));
  }

  Json describe(const Material& material) {
    const glm::vec4 colour = glm::clamp(material.base_colour, 0.0F, 1.0F);
    const glm::vec3 glow = glm::clamp(material.emission, 0.0F, 1.0F);
    Json shading{{"baseColorFactor", {colour.r, colour.g, colour.b, colour.a}},
                 {"metallicFactor", std::clamp(material.metallic, 0.0F, 1.0F)},
                 {"roughnessFactor", std::clamp(material.roughness, 0.0F, 1.0F)}};
    add_map(shading, "baseColorTexture", material.colour_map);
    Json stated{{"name", material.name}, {"pbrMetallicRoughness", std::move(shading)}};
    add_map(stated, "normalTexture", material.normal_map);
    add_map(stated, "emissiveTexture", material.emission_map);
    if (glow != glm::vec3(0.0F)) stated["emissiveFactor"] = {glow.r, glow.g, glow.b};
    if (material.alpha != AlphaMode::Opaque) {
      stated["alphaMode"] = material.alpha == AlphaMode::Cutout ? "MASK" : "BLEND";
    }
    if (material.double_sided) stated["doubleSided"] = true;
    return stated;
  }

  void add_map(Json& owner, const char* key, const Texture& map) {
    if (!map.image) return;
    if (!images_.contains(map.image.get())) {
      images_[map.image.get()] =
          draft_.append("images", {{"name", map.image->name},
                                   {"bufferView", draft_.add_view(map.image->bytes)},
                                   {"mimeType", image_type(map.image->bytes)}});
    }
    constexpr int kClampToEdge = 33071;
    Json texture{{"source", images_[map.image.get()]}};
    if (!map.repeats) {
      texture["sampler"] = index_of("samplers", {{"wrapS", kClampToEdge}, {"wrapT", kClampToEdge}});
    }
    owner[key] = {{"index", index_of("textures", std::move(texture))}, {"texCoord", map.uv_set}};
  }

  Draft& draft_;
  std::map<const Image*, std::size_t> images_;
};

/// Returns the skin's index. `still_node`, if there is one, becomes its last joint.
std::size_t add_skin(Draft& draft, Skin skin, std::optional<std::size_t> still_node) {
  constexpr Limit kJoints{"joints in a glTF skin", 65'535};
  kJoints.check(skin.joints.size());
  if (still_node) {
    skin.joints.push_back(static_cast<int>(*still_node));
    skin.bind.emplace_back(1.0);
  }
  for (glm::dmat4& bind : skin.bind) bind = glm::inverse(bind);
  return draft.append(
      "skins", {{"inverseBindMatrices", draft.add_matrices(skin.bind)}, {"joints", skin.joints}});
}

}  // namespace

Draft draft_skeleton(const Skeleton& skeleton) {
  Draft draft;
  draft.json["asset"] = {{"version", "2.0"}, {"generator", "Understudy"}};
  draft.json["scene"] = 0;
  for (const Node& node : skeleton.nodes) {
    Json stated{{"name", node.name}};
    set_transform(stated, node.rest);
    draft.file_nodes.push_back(draft.append("nodes", std::move(stated)));
    draft.attach(draft.file_nodes.back(), node.parent);
  }
  return draft;
}

Draft draft_without_meshes(const Asset& character) {
  Draft draft = draft_skeleton(character.skeleton);
  for (const Skin& skin : character.skins) {
    if (!skin.rigid && !skin.joints.empty()) add_skin(draft, skin, std::nullopt);
  }
  return draft;
}

Draft draft_character(const Rebuilt& character, bool with_meshes) {
  Draft draft = draft_skeleton(character.skeleton);
  const bool has_unweighted = std::ranges::any_of(character.meshes, [&](const Mesh& mesh) {
    return !character.skins[mesh.skin].rigid &&
           std::ranges::adjacent_find(mesh.influence_starts) != mesh.influence_starts.end();
  });
  // A skin's joints need a common root, and every vertex a joint: one still node serves for both.
  std::optional<std::size_t> still_node;
  if (const Json tops = draft.json["scenes"][0]["nodes"]; tops.size() > 1 || has_unweighted) {
    const std::size_t top = draft.append("nodes", {{"name", "Skeleton"}, {"children", tops}});
    draft.json["scenes"][0]["nodes"] = Json::array({top});
    if (has_unweighted) still_node = top;
  }
  std::map<int, std::size_t> skins{{0, add_skin(draft, character.skins[0], still_node)}};
  if (!with_meshes) return draft;

  MeshWriter meshes(draft);
  for (const Mesh& mesh : character.meshes) {
    const Skin& skin = character.skins[mesh.skin];
    Json node{{"name", mesh.name}};
    if (skin.rigid) {
      node["mesh"] = meshes.add(mesh, std::nullopt);
    } else {
      if (!skins.contains(mesh.skin)) skins[mesh.skin] = add_skin(draft, skin, still_node);
      node["mesh"] = meshes.add(mesh, static_cast<int>(skin.joints.size()));
      node["skin"] = skins[mesh.skin];
    }
    draft.attach(draft.append("nodes", std::move(node)),
                 skin.rigid && !skin.joints.empty() ? skin.joints[0] : kNoNode);
  }
  return draft;
}

}  // namespace understudy::gltf
