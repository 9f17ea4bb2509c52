#include "formats/gltf/meshes.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "core/fail.h"
#include "core/limits.h"
#include "core/math.h"
#include "core/text.h"
#include "formats/gltf/bind_frame.h"

namespace understudy::gltf {
namespace {

std::vector<glm::dmat4> read_inverse_binds(const Value& skin, Accessors& accessors) {
  std::vector<glm::dmat4> matrices(skin["joints"].size(), glm::dmat4(1.0));
  const Value stated = skin["inverseBindMatrices"];
  if (!stated) return matrices;
  const std::vector<float> values = accessors.floats(stated, 16);
  if (values.size() < 16 * matrices.size())
    stated.refuse("has fewer matrices than there are joints");
  for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
    // Going through 4x3 drops the last row, where exporters leave rounding noise.
    matrices[joint] = glm::dmat4(glm::dmat4x3(glm::dmat4(glm::make_mat4(&values[16 * joint]))));
  }
  return matrices;
}

class SkinReader {
 public:
  SkinReader(const Value& root, const NodeTree& tree, Asset& asset)
      : tree_(tree), asset_(asset), settled_(tree.nodes.size()) {
    for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
      const Value skin = root["nodes"][node]["skin"];
      if (skin) mesh_nodes_.try_emplace(skin.index_in("skins"), node);
    }
  }

  /// Fills the asset's skin `index`, and returns its bind frame.
  glm::dmat4 read(const Value& stated, std::size_t index, Accessors& accessors) {
    std::vector<std::size_t> nodes;
    for (const Value& joint : stated["joints"].items()) nodes.push_back(joint.whole());
    const std::vector<glm::dmat4> inverse_binds = read_inverse_binds(stated, accessors);
    const glm::dmat4 frame = place(index, nodes, inverse_binds);

    Skin& skin = asset_.skins[index];
    int repaired = 0;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
      const FileNode& node = tree_.nodes[nodes[joint]];
      skin.joints.push_back(node.in_skeleton);
      if (is_invertible(inverse_binds[joint])) {
        skin.bind.push_back(frame * glm::inverse(inverse_binds[joint]));
        if (!settled_[nodes[joint]]) settled_[nodes[joint]] = skin.bind.back();
      } else {
        skin.bind.push_back(is_invertible(node.world) ? node.world : glm::dmat4(1.0));
        ++repaired;
      }
    }
    if (repaired > 0) {
      asset_.warnings.push_back(fmt::format(
          "skin {} has {} collapsed bind matrices; the node pose stands in", index, repaired));
    }
    return frame;
  }

 private:
  [[nodiscard]] glm::dmat4 place(std::size_t skin, std::span<const std::size_t> nodes,
                                 std::span<const glm::dmat4> inverse_binds) const {
    std::map<int, std::size_t> parents_first;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
      if (!is_invertible(inverse_binds[joint])) continue;
      parents_first.emplace(tree_.nodes[nodes[joint]].in_skeleton, joint);
    }
    if (parents_first.empty()) return glm::dmat4(1.0);
    std::vector<BoundJoint> joints;
    joints.reserve(parents_first.size());
    for (const auto& [order, joint] : parents_first) {
      joints.push_back(
          {tree_.nodes[nodes[joint]].world, inverse_binds[joint], settled_[nodes[joint]]});
    }
    std::vector<glm::dmat4> usual{glm::dmat4(1.0)};
    if (mesh_nodes_.contains(skin)) usual.push_back(tree_.nodes[mesh_nodes_.at(skin)].world);
    constexpr std::size_t kMostFrames = 10;
    for (int above = tree_.nodes[nodes[parents_first.begin()->second]].parent;
         above != kNoNode && usual.size() < kMostFrames; above = tree_.nodes[above].parent) {
      usual.push_back(tree_.nodes[above].world);
    }
    return find_bind_frame(joints, usual);
  }

  const NodeTree& tree_;
  Asset& asset_;
  std::map<std::size_t, std::size_t> mesh_nodes_;  ///< The first node that uses each skin.
  std::vector<std::optional<glm::dmat4>> settled_;
};

/// Joins the primitives of one mesh node.
class MeshBuilder {
 public:
  /// `joint_count` is that of the node's skin, or none for a rigid mesh.
  MeshBuilder(Accessors& accessors, const glm::dmat4& to_world,
              std::optional<std::size_t> joint_count)
      : accessors_(accessors), to_world_(to_world), joint_count_(joint_count) {
    mesh_.influence_starts.push_back(0);
  }

  void add(const Value& primitive) {
    const Value attributes = primitive["attributes"];
    const std::size_t mode = primitive["mode"].whole_or(kTriangles);
    if (!attributes["POSITION"] || mode < kTriangles || mode > kFan) return;
    const Value positions = attributes["POSITION"].follow("accessors");
    if (!positions["bufferView"]) accessors_.refuse_required_extensions(primitive);

    // Primitives that differ only in material often share their vertices.
    std::vector<std::size_t> sources;
    for (const std::string_view name : attributes.keys()) {
      sources.push_back(attributes[name].whole_or(0));
    }
    const auto [entry, is_new] = first_vertices_.try_emplace(sources, mesh_.positions.size());
    const std::size_t count = positions["count"].whole();
    if (is_new) add_vertices(attributes, count);
    if (entry->second + count > mesh_.positions.size()) attributes.refuse("differ in length");

    Surface surface = surface_of(primitive["material"]);
    surface.first_triangle = static_cast<std::uint32_t>(mesh_.triangles.size());
    add_triangles(primitive, mode, static_cast<std::uint32_t>(entry->second), count);
    surface.triangle_count =
        static_cast<std::uint32_t>(mesh_.triangles.size()) - surface.first_triangle;
    if (surface.triangle_count > 0) mesh_.surfaces.push_back(std::move(surface));
  }

  Mesh finish() && {
    if (mesh_.normals.size() != mesh_.positions.size()) mesh_.normals.clear();
    return std::move(mesh_);
  }

 private:
  static constexpr std::size_t kTriangles = 4;
  static constexpr std::size_t kStrip = 5;
  static constexpr std::size_t kFan = 6;

  static Surface surface_of(const Value& reference) {
    if (!reference) return {};
    const Value material = reference.follow("materials");
    glm::dvec4 colour(1.0);
    material["extensions"]["KHR_materials_pbrSpecularGlossiness"]["diffuseFactor"].numbers(
        {glm::value_ptr(colour), 4});
    material["pbrMetallicRoughness"]["baseColorFactor"].numbers({glm::value_ptr(colour), 4});
    return {.material = std::string(material["name"].text()), .base_colour = colour};
  }

  std::vector<float> attribute(const Value& reference, std::size_t width, std::size_t count) {
    std::vector<float> values = accessors_.floats(reference, width);
    if (values.size() != width * count) reference.refuse("does not have one value for each vertex");
    return values;
  }

  void add_vertices(const Value& attributes, std::size_t count) {
    limits::kVertices.check(mesh_.positions.size() + count);
    const std::vector<float> positions = attribute(attributes["POSITION"], 3, count);
    for (std::size_t at = 0; at < positions.size(); at += 3) {
      mesh_.positions.emplace_back(to_world_ * glm::dvec4(glm::make_vec3(&positions[at]), 1.0));
    }
    if (attributes["NORMAL"]) {
      const glm::dmat3 turn = glm::transpose(glm::inverse(glm::dmat3(to_world_)));
      const std::vector<float> normals = attribute(attributes["NORMAL"], 3, count);
      for (std::size_t at = 0; at < normals.size(); at += 3) {
        mesh_.normals.push_back(unit_or(turn * glm::dvec3(glm::make_vec3(&normals[at])), kUp));
      }
    }
    add_influences(attributes, count);
  }

  void add_influences(const Value& attributes, std::size_t count) {
    std::vector<std::vector<std::uint32_t>> joints;
    std::vector<std::vector<float>> weights;
    while (joint_count_) {
      const std::string joints_name = fmt::format("JOINTS_{}", joints.size());
      const std::string weights_name = fmt::format("WEIGHTS_{}", joints.size());
      if (!attributes[joints_name] || !attributes[weights_name]) break;
      weights.push_back(attribute(attributes[weights_name], 4, count));
      joints.push_back(accessors_.integers(attributes[joints_name], 4));
      if (joints.back().size() != 4 * count) attributes.refuse("differ in length");
    }
    std::vector<Influence>& influences = mesh_.influences;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
      if (!joint_count_) influences.push_back({0, 1.0F});
      for (std::size_t slot = 0; slot < 4 * joints.size(); ++slot) {
        const std::uint32_t joint = joints[slot / 4][(4 * vertex) + (slot % 4)];
        const float weight = weights[slot / 4][(4 * vertex) + (slot % 4)];
        if (weight <= 0.0F) continue;
        if (joint >= *joint_count_) attributes.refuse("name a joint that the skin lacks");
        influences.push_back({static_cast<int>(joint), weight});
      }
      const auto own = std::span(influences).subspan(mesh_.influence_starts.back());
      float total = 0.0F;
      for (const Influence& influence : own) total += influence.weight;
      for (Influence& influence : own) influence.weight /= total;
      mesh_.influence_starts.push_back(static_cast<std::uint32_t>(influences.size()));
    }
  }

  void add_triangles(const Value& primitive, std::size_t mode, std::uint32_t first_vertex,
                     std::size_t count) {
    std::vector<std::uint32_t> corners;
    if (const Value indices = primitive["indices"]) {
      corners = accessors_.integers(indices, 1);
      if (!corners.empty() && std::ranges::max(corners) >= count) {
        indices.refuse("names a vertex that is not there");
      }
    } else {
      corners.resize(count);
      std::iota(corners.begin(), corners.end(), 0U);
    }
    const std::size_t step = mode == kTriangles ? 3 : 1;
    const std::size_t most_triangles = corners.size() / step;
    accessors_.spend(static_cast<double>(most_triangles * sizeof(glm::uvec3)));
    const bool mirrored = glm::determinant(to_world_) < 0.0;
    for (std::size_t at = 0; at + 2 < corners.size(); at += step) {
      glm::uvec3 triangle(corners[mode == kFan ? 0 : at], corners[at + 1], corners[at + 2]);
      if (mirrored != (mode == kStrip && at % 2 == 1)) std::swap(triangle.y, triangle.z);
      mesh_.triangles.push_back(triangle + first_vertex);
    }
  }

  Accessors& accessors_;
  glm::dmat4 to_world_;
  std::optional<std::size_t> joint_count_;
  std::map<std::vector<std::size_t>, std::size_t> first_vertices_;
  Mesh mesh_;
};

/// No value, and a warning, for a mesh in a compression that is not read.
std::optional<Mesh> build_mesh(const Value& node, MeshBuilder builder, Asset& asset) {
  const Value stated = node["mesh"].follow("meshes");
  const std::string name(node["name"].text(stated["name"].text()));
  try {
    for (const Value& primitive : stated["primitives"].items()) builder.add(primitive);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Unsupported) throw;
    asset.warnings.push_back(
        fmt::format("mesh '{}' is not measured, though glTF output keeps it: {}", printable(name),
                    error.what()));
    return std::nullopt;
  }
  Mesh mesh = std::move(builder).finish();
  mesh.name = name;
  return mesh.positions.empty() ? std::nullopt : std::optional(std::move(mesh));
}

}  // namespace

std::vector<glm::dmat4> read_skins(const Value& root, const NodeTree& tree, Accessors& accessors,
                                   Asset& asset) {
  const std::vector<Value> skins = root["skins"].items();
  // The body goes first, so that a hat on two joints is bound where the body is.
  std::multimap<std::size_t, std::size_t, std::greater<>> by_size;
  for (std::size_t index = 0; index < skins.size(); ++index) {
    by_size.emplace(skins[index]["joints"].size(), index);
  }
  asset.skins.resize(skins.size());
  std::vector<glm::dmat4> frames(skins.size());
  SkinReader reader(root, tree, asset);
  for (const auto& [size, index] : by_size) {
    frames[index] = reader.read(skins[index], index, accessors);
  }
  return frames;
}

void read_meshes(const Value& root, const NodeTree& tree, std::span<const glm::dmat4> bind_frames,
                 Accessors& accessors, Asset& asset) {
  std::vector<int> carriers(tree.nodes.size(), kNoNode);  // The nearest joint at or above.
  std::map<int, int> rigid_skins;
  for (const std::size_t index : tree.order) {
    const FileNode& node = tree.nodes[index];
    int& carrier = carriers[index];
    if (node.in_skeleton != kNoNode && asset.skeleton.nodes[node.in_skeleton].is_joint) {
      carrier = static_cast<int>(index);
    } else if (node.parent != kNoNode) {
      carrier = carriers[node.parent];
    }
    const Value stated = root["nodes"][index];
    if (!stated["mesh"]) continue;

    if (stated["skin"]) {
      const std::size_t skin = stated["skin"].whole();
      const MeshBuilder builder(accessors, bind_frames[skin], asset.skins[skin].joints.size());
      if (auto mesh = build_mesh(stated, builder, asset)) {
        mesh->skin = static_cast<int>(skin);
        asset.meshes.push_back(std::move(*mesh));
      }
    } else if (carrier != kNoNode && is_invertible(node.world)) {
      auto mesh = build_mesh(stated, {accessors, node.world, std::nullopt}, asset);
      if (!mesh) continue;
      const auto [entry, is_new] = rigid_skins.try_emplace(carrier, std::ssize(asset.skins));
      const FileNode& joint = tree.nodes[carrier];
      if (is_new) asset.skins.push_back({{joint.in_skeleton}, {joint.world}, true});
      mesh->skin = entry->second;
      asset.meshes.push_back(std::move(*mesh));
    }
  }
}

}  // namespace understudy::gltf
