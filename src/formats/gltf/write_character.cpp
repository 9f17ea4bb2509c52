// Builds a document for a character that has none of its own.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>

#include "core/fail.h"
#include "core/limits.h"
#include "core/math.h"
#include "formats/gltf/draft.h"

namespace understudy::gltf {
namespace {

/// The writer indexes by these, and an asset made in memory has met no reader's checks.
void check_mesh(const Mesh& mesh, const Asset& character) {
  const std::size_t count = mesh.positions.size();
  const auto& starts = mesh.influence_starts;
  const bool sound = mesh.skin >= 0 && mesh.skin < std::ssize(character.skins) &&
                     starts.size() == count + 1 && std::ranges::is_sorted(starts) &&
                     starts.back() <= mesh.influences.size() &&
                     (mesh.normals.empty() || mesh.normals.size() == count) &&
                     std::ranges::all_of(
                         mesh.influences,
                         [&](const Influence& influence) {
                           return influence.joint >= 0 &&
                                  influence.joint < std::ssize(character.skins[mesh.skin].joints);
                         }) &&
                     std::ranges::all_of(
                         mesh.triangles,
                         [&](const glm::uvec3& corners) {
                           return std::max({corners.x, corners.y, corners.z}) < count;
                         }) &&
                     std::ranges::all_of(
                         mesh.surfaces,
                         [&](const Surface& surface) {
                           return std::size_t{surface.first_triangle} + surface.triangle_count <=
                                  mesh.triangles.size();
                         });
  if (!sound) {
    fail(ErrorKind::Usage, "mesh '{}' has arrays of unlike length or an index out of range",
         mesh.name);
  }
}

/// One entry for each joint with weight, heaviest first, summing to 1.
std::vector<Influence> influences_of(const Mesh& mesh, std::size_t vertex) {
  std::vector<Influence> merged;
  float total = 0.0F;
  for (auto at = mesh.influence_starts[vertex]; at < mesh.influence_starts[vertex + 1]; ++at) {
    const Influence& influence = mesh.influences[at];
    if (influence.weight <= 0.0F) continue;
    total += influence.weight;
    const auto same = std::ranges::find(merged, influence.joint, &Influence::joint);
    if (same == merged.end()) {
      merged.push_back(influence);
    } else {
      same->weight += influence.weight;
    }
  }
  for (Influence& influence : merged) influence.weight /= total;
  std::ranges::stable_sort(merged, std::greater<>(), &Influence::weight);
  return merged;
}

bool has_unweighted_vertex(const Mesh& mesh) {
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    if (influences_of(mesh, vertex).empty()) return true;
  }
  return false;
}

/// Engines make a skeleton only of a skin, so a character with none gets one over all its joints.
Skin skin_of_all_joints(const Skeleton& skeleton) {
  const Pose world = skeleton.to_world(skeleton.rest_pose());
  Skin skin;
  for (int node = 0; node < skeleton.size(); ++node) {
    if (!skeleton.nodes[node].is_joint) continue;
    skin.joints.push_back(node);
    skin.bind.push_back(to_matrix(world[node]));
  }
  return skin;
}

void add_skin(Draft& draft, const Skin& skin) {
  constexpr Limit kJoints{"joints in a glTF skin", 65'535};
  kJoints.check(skin.joints.size());
  const auto is_node = [&](int joint) {
    return joint >= 0 && joint < std::ssize(draft.json["nodes"]);
  };
  if (skin.joints.empty() || skin.bind.size() != skin.joints.size() ||
      !std::ranges::all_of(skin.joints, is_node)) {
    fail(ErrorKind::Usage, "a skin needs joints of the skeleton, and a bind matrix for each");
  }
  std::vector<glm::mat4> inverses;
  inverses.reserve(skin.bind.size());
  for (const glm::dmat4& bind : skin.bind) {
    // Going through 4x3 makes the last row exact, as the validator demands.
    inverses.emplace_back(glm::mat4x3(glm::mat4(glm::inverse(bind))));
  }
  draft.append("skins", {{"inverseBindMatrices",
                          draft.add_accessor(bytes_of(inverses), Component::Float, 16)},
                         {"joints", skin.joints}});
}

/// Unweighted vertices go to `still_joint`.
void add_weights(Draft& draft, const Mesh& mesh, int still_joint, Json& attributes) {
  const std::size_t count = mesh.positions.size();
  std::vector<std::vector<std::uint16_t>> joints;
  std::vector<std::vector<float>> weights;
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    std::vector<Influence> own = influences_of(mesh, vertex);
    if (own.empty()) own.push_back({still_joint, 1.0F});
    for (std::size_t slot = 0; slot < own.size(); ++slot) {
      if (slot / 4 == joints.size()) {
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

std::size_t material_for(Draft& draft, const Surface& surface) {
  const glm::vec4 colour = glm::clamp(surface.base_colour, 0.0F, 1.0F);
  Json material{{"name", surface.material},
                {"pbrMetallicRoughness",
                 {{"baseColorFactor", {colour.r, colour.g, colour.b, colour.a}},
                  {"metallicFactor", 0},
                  {"roughnessFactor", 0.7}}}};
  if (colour.a < 1.0F) material["alphaMode"] = "BLEND";
  const Json& known = draft.json["materials"];
  for (std::size_t index = 0; index < known.size(); ++index) {
    if (known[index] == material) return index;
  }
  return draft.append("materials", std::move(material));
}

/// Returns the mesh's node.
std::size_t add_mesh(Draft& draft, const Mesh& mesh, int still_joint) {
  std::vector<float> positions;
  for (const glm::vec3& p : mesh.positions) positions.insert(positions.end(), {p.x, p.y, p.z});
  Json attributes{{"POSITION", draft.add_bounded_accessor(positions, 3, Use::Vertices)}};
  if (!mesh.normals.empty()) {
    std::vector<glm::vec3> normals = mesh.normals;
    for (glm::vec3& normal : normals) normal = unit_or(normal, kUp);
    attributes["NORMAL"] =
        draft.add_accessor(bytes_of(normals), Component::Float, 3, Use::Vertices);
  }
  add_weights(draft, mesh, still_joint, attributes);

  std::vector<Surface> surfaces = mesh.surfaces;
  std::erase_if(surfaces, [](const Surface& surface) { return surface.triangle_count == 0; });
  if (surfaces.empty()) {
    surfaces.push_back({.triangle_count = static_cast<std::uint32_t>(mesh.triangles.size())});
  }
  Json primitives = Json::array();
  for (const Surface& surface : surfaces) {
    const std::string_view corners = bytes_of(mesh.triangles)
                                         .substr(surface.first_triangle * sizeof(glm::uvec3),
                                                 surface.triangle_count * sizeof(glm::uvec3));
    primitives.push_back(
        {{"attributes", attributes},
         {"indices", draft.add_accessor(corners, Component::Uint32, 1, Use::Indices)},
         {"material", material_for(draft, surface)}});
  }
  const std::size_t index =
      draft.append("meshes", {{"name", mesh.name}, {"primitives", std::move(primitives)}});
  return draft.append("nodes", {{"name", mesh.name}, {"mesh", index}, {"skin", mesh.skin}});
}

/// Returns the nodes that have no parent.
std::vector<std::size_t> add_skeleton(Draft& draft, const Skeleton& skeleton) {
  std::vector<std::size_t> roots;
  for (const Node& node : skeleton.nodes) {
    Json stated{{"name", node.name}};
    set_transform(stated, node.rest);
    const std::size_t index =
        draft.file_nodes.emplace_back(draft.append("nodes", std::move(stated)));
    if (node.parent == kNoNode) {
      roots.push_back(index);
    } else {
      draft.json["nodes"][node.parent]["children"].push_back(index);
    }
  }
  return roots;
}

}  // namespace

Draft draft_character(const Asset& character) {
  Draft draft;
  draft.json["asset"] = {{"version", "2.0"}, {"generator", "Understudy"}};
  std::vector<std::size_t> scene = add_skeleton(draft, character.skeleton);

  std::vector<Skin> skins = character.skins;
  if (skins.empty()) skins.push_back(skin_of_all_joints(character.skeleton));
  std::vector<bool> needs_still_joint(skins.size());
  for (const Mesh& mesh : character.meshes) {
    check_mesh(mesh, character);
    if (has_unweighted_vertex(mesh)) needs_still_joint[mesh.skin] = true;
  }
  // A skin's joints need a common root, and every vertex a joint: one still node serves for both.
  if (scene.size() > 1 || std::ranges::count(needs_still_joint, true) > 0) {
    scene = {draft.append("nodes", {{"name", "Armature"}, {"children", scene}})};
  }
  for (std::size_t index = 0; index < skins.size(); ++index) {
    if (needs_still_joint[index]) {
      skins[index].joints.push_back(static_cast<int>(scene.front()));
      skins[index].bind.emplace_back(1.0);
    }
    add_skin(draft, skins[index]);
  }
  for (const Mesh& mesh : character.meshes) {
    if (mesh.triangles.empty()) continue;
    scene.push_back(add_mesh(draft, mesh, static_cast<int>(skins[mesh.skin].joints.size()) - 1));
  }
  draft.json["scene"] = 0;
  draft.append("scenes", {{"nodes", scene}});
  return draft;
}

}  // namespace understudy::gltf
