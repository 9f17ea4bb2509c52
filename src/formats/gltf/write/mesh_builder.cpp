#include "formats/gltf/write/mesh_builder.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/gltf/draco.h"
#include "formats/gltf/nodes.h"
#include "math/math.h"

namespace understudy::gltf {
namespace {

constexpr std::size_t kTriangles = 4;
constexpr std::size_t kStrip = 5;
constexpr std::size_t kFan = 6;

/// A primitive's arrays, from its accessors or from Draco.
class Primitive {
 public:
  Primitive(const Value& json, Accessors& accessors) : stated(json), accessors_(accessors) {
    const Value positions = stated["attributes"]["POSITION"].follow("accessors");
    count = positions["count"].whole();
    if (stated["extensions"][kDracoExtension]) {
      count = draco_.emplace(stated, accessors).vertex_count();
    } else if (!positions["bufferView"]) {
      accessors.refuse_required_extensions(stated);
    }
  }

  [[nodiscard]] bool has(std::string_view name) const { return !!stated["attributes"][name]; }

  [[nodiscard]] std::vector<float> attribute(std::string_view name, std::size_t width) const {
    if (draco_ && draco_->has(name)) return draco_->floats(name, width);
    return per_vertex(stated["attributes"][name], width);
  }

  [[nodiscard]] std::vector<float> per_vertex(const Value& reference, std::size_t width) const {
    std::vector<float> values = accessors_.floats(reference, width);
    if (values.size() != width * count) reference.refuse("does not have one value for each vertex");
    return values;
  }

  [[nodiscard]] std::vector<std::uint32_t> corners() const {
    std::vector<std::uint32_t> corners;
    if (draco_) {
      corners = draco_->corners();
    } else if (stated["indices"]) {
      corners = accessors_.integers(stated["indices"], 1);
    } else {
      corners.resize(count);
      std::iota(corners.begin(), corners.end(), 0U);
    }
    if (!corners.empty() && std::ranges::max(corners) >= count) {
      stated["indices"].refuse("names a vertex that is not there");
    }
    return corners;
  }

  Value stated;
  std::size_t count = 0;

 private:
  Accessors& accessors_;
  std::optional<DracoMesh> draco_;
};

class MeshBuilder {
 public:
  MeshBuilder(const Value& node, const MeshPlace& place, Accessors& accessors, Losses* losses)
      : place_(place), accessors_(accessors), losses_(losses) {
    const Value stated = node["mesh"].follow("meshes");
    mesh_.name = node["name"].text(stated["name"].text());
    mesh_.influence_starts.push_back(0);
    if (losses == nullptr) return;
    const Value weights = node["weights"] ? node["weights"] : stated["weights"];
    for (std::string& name : morph_names(node["mesh"])) {
      const std::size_t index = mesh_.morphs.size();
      const double weight = index < weights.size() ? weights[index].number() : 0.0;
      mesh_.morphs.push_back({std::move(name), static_cast<float>(weight)});
    }
  }

  void add(const Value& stated, MaterialReader& materials) {
    const std::size_t mode = stated["mode"].whole_or(kTriangles);
    if (!stated["attributes"]["POSITION"] || mode < kTriangles || mode > kFan) {
      if (losses_ != nullptr) losses_->add("the lines and points of", mesh_.name);
      return;
    }
    const Primitive primitive(stated, accessors_);
    const auto [entry, is_new] =
        first_vertices_.try_emplace(sources_of(stated), mesh_.positions.size());
    if (is_new) add_vertices(primitive);
    if (entry->second + primitive.count > mesh_.positions.size()) {
      stated["attributes"].refuse("differ in length");
    }
    const auto first = static_cast<std::uint32_t>(mesh_.triangles.size());
    add_triangles(primitive.corners(), mode, static_cast<std::uint32_t>(entry->second));
    const auto added = static_cast<std::uint32_t>(mesh_.triangles.size()) - first;
    if (added > 0) mesh_.surfaces.push_back({materials.read(stated["material"]), first, added});
  }

  Mesh finish() && {
    const std::size_t count = mesh_.positions.size();
    if (mesh_.normals.size() != count) mesh_.normals.clear();
    if (!mesh_.colours.empty()) mesh_.colours.resize(count, glm::vec4(1.0F));
    for (std::vector<glm::vec2>& set : mesh_.uvs) set.resize(count, glm::vec2(0.0F));
    return std::move(mesh_);
  }

 private:
  /// Primitives that differ only in material often share their vertices.
  [[nodiscard]] std::vector<std::size_t> sources_of(const Value& primitive) const {
    std::vector<std::size_t> sources{
        primitive["extensions"][kDracoExtension]["bufferView"].whole_or(0)};
    for (const std::string_view name : primitive["attributes"].keys()) {
      sources.push_back(primitive["attributes"][name].whole_or(0));
    }
    if (losses_ == nullptr) return sources;
    for (const Value& target : primitive["targets"].items()) {
      sources.push_back(target["POSITION"].whole_or(0));
    }
    const Value material = primitive["material"];
    if (uv_transform_of(material, 0) != glm::mat3x2(1.0F)) sources.push_back(material.whole());
    return sources;
  }

  void add_vertices(const Primitive& primitive) {
    const std::size_t first = mesh_.positions.size();
    limits::kVertices.check(first + primitive.count);
    const std::vector<float> positions = primitive.attribute("POSITION", 3);
    for (std::size_t at = 0; at < positions.size(); at += 3) {
      mesh_.positions.emplace_back(place_.to_world *
                                   glm::dvec4(glm::make_vec3(&positions[at]), 1.0));
    }
    if (primitive.has("NORMAL")) {
      const glm::dmat3 turn = glm::transpose(glm::inverse(glm::dmat3(place_.to_world)));
      const std::vector<float> normals = primitive.attribute("NORMAL", 3);
      for (std::size_t at = 0; at < normals.size(); at += 3) {
        mesh_.normals.push_back(unit_or(turn * glm::dvec3(glm::make_vec3(&normals[at])), kUp));
      }
    }
    add_influences(primitive);
    if (losses_ == nullptr) return;
    add_uvs(primitive, first);
    add_colours(primitive, first);
    add_morphs(primitive, first);
  }

  void add_influences(const Primitive& primitive) {
    std::vector<std::vector<float>> joints;
    std::vector<std::vector<float>> weights;
    while (place_.joint_count) {
      const std::string joints_name = fmt::format("JOINTS_{}", joints.size());
      const std::string weights_name = fmt::format("WEIGHTS_{}", joints.size());
      if (!primitive.has(joints_name) || !primitive.has(weights_name)) break;
      weights.push_back(primitive.attribute(weights_name, 4));
      joints.push_back(primitive.attribute(joints_name, 4));
    }
    std::vector<Influence>& influences = mesh_.influences;
    for (std::size_t vertex = 0; vertex < primitive.count; ++vertex) {
      if (place_.carried) influences.push_back({0, 1.0F});
      for (std::size_t slot = 0; slot < 4 * joints.size(); ++slot) {
        const float joint = joints[slot / 4][(4 * vertex) + (slot % 4)];
        const float weight = weights[slot / 4][(4 * vertex) + (slot % 4)];
        if (weight <= 0.0F) continue;
        if (joint < 0.0F || joint >= static_cast<float>(*place_.joint_count)) {
          primitive.stated["attributes"].refuse("name a joint that the skin lacks");
        }
        influences.push_back({static_cast<int>(joint), weight});
      }
      const auto own = std::span(influences).subspan(mesh_.influence_starts.back());
      float total = 0.0F;
      for (const Influence& influence : own) total += influence.weight;
      for (Influence& influence : own) influence.weight /= total;
      mesh_.influence_starts.push_back(static_cast<std::uint32_t>(influences.size()));
    }
  }

  void add_uvs(const Primitive& primitive, std::size_t first) {
    constexpr std::size_t kMostSets = 8;
    for (std::size_t set = 0; set < kMostSets; ++set) {
      const std::string name = fmt::format("TEXCOORD_{}", set);
      if (!primitive.has(name)) return;
      if (set == mesh_.uvs.size()) mesh_.uvs.emplace_back();
      mesh_.uvs[set].resize(first, glm::vec2(0.0F));
      const glm::mat3x2 transform = uv_transform_of(primitive.stated["material"], set);
      const std::vector<float> values = primitive.attribute(name, 2);
      for (std::size_t at = 0; at < values.size(); at += 2) {
        mesh_.uvs[set].push_back(transform * glm::vec3(values[at], values[at + 1], 1.0F));
      }
    }
  }

  void add_colours(const Primitive& primitive, std::size_t first) {
    if (primitive.has("COLOR_1")) losses_->add("the further vertex colours of", mesh_.name);
    if (!primitive.has("COLOR_0")) return;
    const Value accessor = primitive.stated["attributes"]["COLOR_0"].follow("accessors");
    const std::size_t width = accessor["type"].text() == "VEC3" ? 3 : 4;
    const std::vector<float> values = primitive.attribute("COLOR_0", width);
    mesh_.colours.resize(first, glm::vec4(1.0F));
    for (std::size_t at = 0; at < values.size(); at += width) {
      mesh_.colours.emplace_back(glm::make_vec3(&values[at]), width == 4 ? values[at + 3] : 1.0F);
    }
  }

  void add_morphs(const Primitive& primitive, std::size_t first) {
    const Value targets = primitive.stated["targets"];
    for (std::size_t index = 0; index < std::min(targets.size(), mesh_.morphs.size()); ++index) {
      if (!targets[index]["POSITION"]) continue;
      const std::vector<float> values = primitive.per_vertex(targets[index]["POSITION"], 3);
      Morph& morph = mesh_.morphs[index];
      for (std::size_t vertex = 0; vertex < primitive.count; ++vertex) {
        const glm::dvec3 offset = glm::make_vec3(&values[3 * vertex]);
        if (offset == glm::dvec3(0.0)) continue;
        morph.vertices.push_back(static_cast<std::uint32_t>(first + vertex));
        morph.offsets.emplace_back(glm::dmat3(place_.to_world) * offset);
      }
    }
  }

  void add_triangles(const std::vector<std::uint32_t>& corners, std::size_t mode,
                     std::uint32_t first_vertex) {
    const std::size_t step = mode == kTriangles ? 3 : 1;
    const std::size_t most_triangles = corners.size() / step;
    accessors_.spend(static_cast<double>(most_triangles * sizeof(glm::uvec3)));
    const bool mirrored = glm::determinant(place_.to_world) < 0.0;
    for (std::size_t at = 0; at + 2 < corners.size(); at += step) {
      glm::uvec3 triangle(corners[mode == kFan ? 0 : at], corners[at + 1], corners[at + 2]);
      if (mirrored != (mode == kStrip && at % 2 == 1)) std::swap(triangle.y, triangle.z);
      mesh_.triangles.push_back(triangle + first_vertex);
    }
  }

  const MeshPlace& place_;
  Accessors& accessors_;
  Losses* losses_;
  std::map<std::vector<std::size_t>, std::size_t> first_vertices_;
  Mesh mesh_;
};

}  // namespace

Mesh build_mesh(const Value& node, const MeshPlace& place, Accessors& accessors,
                MaterialReader& materials, Losses* losses) {
  MeshBuilder builder(node, place, accessors, losses);
  for (const Value& primitive : node["mesh"].follow("meshes")["primitives"].items()) {
    builder.add(primitive, materials);
  }
  return std::move(builder).finish();
}

}  // namespace understudy::gltf
