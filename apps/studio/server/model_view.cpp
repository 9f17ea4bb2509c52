#include <algorithm>
#include <functional>
#include <set>

#include "understudy/asset.h"
#include "views.h"

namespace understudy::studio {
namespace {

constexpr std::size_t kDrawnInfluences = 8;

class ModelWriter {
 public:
  explicit ModelWriter(Packet& packet) : packet_(packet) {}

  Json write(const Asset& asset) {
    Json json{{"nodes", Json::array()},
              {"rest", packet_.pose(asset.skeleton.rest_pose())},
              {"skins", Json::array()},
              {"meshes", Json::array()},
              {"images", Json::array()}};
    for (int node = 0; node < asset.skeleton.size(); ++node) {
      json["nodes"].push_back({{"label", joint_label(asset.skeleton, node)},
                               {"name", asset.skeleton.nodes[node].name},
                               {"parent", asset.skeleton.nodes[node].parent},
                               {"isJoint", asset.skeleton.nodes[node].is_joint}});
    }
    for (const Skin& one : asset.skins) json["skins"].push_back(skin(one));
    for (const Mesh& one : asset.meshes) json["meshes"].push_back(mesh(one));
    for (const Image* image : images_) json["images"].push_back(packet_.bytes(image->bytes));
    return json;
  }

 private:
  Json skin(const Skin& skin) {
    std::vector<glm::mat4> inverses;
    inverses.reserve(skin.bind.size());
    for (const glm::dmat4& bind : skin.bind) inverses.emplace_back(glm::inverse(bind));
    return {{"joints", skin.joints}, {"inverseBinds", packet_.floats(inverses)}};
  }

  Json texture(const Texture& texture) {
    if (!texture.image) return nullptr;
    const auto index = std::ranges::find(images_, texture.image.get()) - images_.begin();
    if (index == std::ssize(images_)) images_.push_back(texture.image.get());
    return {{"image", index}, {"uvSet", texture.uv_set}, {"repeats", texture.repeats}};
  }

  Json surface(const Surface& surface) {
    constexpr std::array kAlphaModes{"opaque", "cutout", "blend"};
    const Material& material = surface.material;
    const glm::vec4& colour = material.base_colour;
    return {{"first", surface.first_triangle},
            {"count", surface.triangle_count},
            {"colour", {colour.r, colour.g, colour.b, colour.a}},
            {"emission", {material.emission.r, material.emission.g, material.emission.b}},
            {"metallic", material.metallic},
            {"roughness", material.roughness},
            {"alpha", kAlphaModes[static_cast<std::size_t>(material.alpha)]},
            {"doubleSided", material.double_sided},
            {"colourMap", texture(material.colour_map)},
            {"normalMap", texture(material.normal_map)},
            {"emissionMap", texture(material.emission_map)}};
  }

  /// The heaviest influences of each vertex, filled up with weightless ones.
  void add_weights(const Mesh& mesh, Json& json) {
    std::vector<float> joints(mesh.positions.size() * kDrawnInfluences);
    std::vector<float> weights(joints.size());
    std::vector<Influence> own;
    for (std::size_t vertex = 0; vertex + 1 < mesh.influence_starts.size(); ++vertex) {
      own.assign(mesh.influences.begin() + mesh.influence_starts[vertex],
                 mesh.influences.begin() + mesh.influence_starts[vertex + 1]);
      std::ranges::sort(own, std::greater(), &Influence::weight);
      for (std::size_t place = 0; place < std::min(own.size(), kDrawnInfluences); ++place) {
        joints[(vertex * kDrawnInfluences) + place] = static_cast<float>(own[place].joint);
        weights[(vertex * kDrawnInfluences) + place] = own[place].weight;
      }
    }
    json["joints"] = packet_.floats(joints);
    json["weights"] = packet_.floats(weights);
  }

  Json mesh(const Mesh& mesh) {
    Json json{{"skin", mesh.skin},
              {"positions", packet_.floats(mesh.positions)},
              {"normals", packet_.floats(mesh.normals)},
              {"colours", packet_.floats(mesh.colours)},
              {"triangles", packet_.integers(mesh.triangles)},
              {"uvs", Json::array()},
              {"surfaces", Json::array()},
              {"morphs", Json::array()}};
    add_weights(mesh, json);
    for (const auto& set : mesh.uvs) json["uvs"].push_back(packet_.floats(set));
    for (const Surface& one : mesh.surfaces) json["surfaces"].push_back(surface(one));
    for (const Morph& morph : mesh.morphs) {
      json["morphs"].push_back({{"name", morph.name},
                                {"weight", morph.weight},
                                {"vertices", packet_.integers(morph.vertices)},
                                {"offsets", packet_.floats(morph.offsets)}});
    }
    return json;
  }

  Packet& packet_;
  std::vector<const Image*> images_;
};

}  // namespace

Json model_view(Catalogue& catalogue, int file, Packet& packet) {
  const Catalogue::Entry entry = catalogue.entry(file);
  // Actors are told apart by their motion too.
  Asset asset = read_asset(entry.path, {.clips = !entry.actor.empty(),
                                        .appearance = true,
                                        .skeleton_file = entry.skeleton_file,
                                        .skeleton_optional = true});
  const std::vector<std::string> missing = missing_files(asset);
  asset = with_actor_alone(std::move(asset), entry.actor);
  for (Mesh& mesh : asset.meshes) weigh_bare_vertices(mesh);
  Json json = ModelWriter(packet).write(asset);
  json["missingTextures"] = missing;
  // Those of `asset` also tell what a change of format would lose.
  json["warnings"] = catalogue.asset(file)->warnings;
  return json;
}

}  // namespace understudy::studio
