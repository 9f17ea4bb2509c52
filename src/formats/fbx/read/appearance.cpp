#include "formats/fbx/read/appearance.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>

#include "math/math.h"

namespace understudy::fbx {
namespace {

/// A layer element: normals, UVs or colours, stored by corner, by point or by polygon.
class CornerValues {
 public:
  CornerValues(const Record& element, const std::string& values_name, std::string_view indices_name,
               std::size_t width, ArrayDecoder& decoder)
      : mapping_(element.child("MappingInformationType").text()),
        width_(width),
        values_(decoder.numbers<float>(element.child(values_name))) {
    if (element.child("ReferenceInformationType").text().starts_with("Index")) {
      indices_ = decoder.numbers<std::int32_t>(element.child(indices_name));
    }
    for (float& value : values_) value = std::abs(value) < 1e12F ? value : 0.0F;
  }

  [[nodiscard]] bool empty() const { return values_.empty(); }

  /// Zero where the file has no value.
  [[nodiscard]] glm::vec4 at(std::uint32_t index, const Corner& corner) const {
    std::size_t at = mapping_ == "ByPolygonVertex" ? index
                     : mapping_ == "ByPolygon"     ? corner.polygon
                     : mapping_ == "AllSame"       ? 0
                                                   : corner.point;
    if (at < indices_.size()) at = static_cast<std::uint32_t>(indices_[at]);
    glm::vec4 value(0.0F);
    if (at < values_.size() / width_) std::copy_n(&values_[at * width_], width_, &value.x);
    return value;
  }

 private:
  std::string_view mapping_;
  std::size_t width_;
  std::vector<float> values_;
  std::vector<std::int32_t> indices_;
};

/// Makes a vertex of each corner, and shares it among the corners of a point that are alike.
class VertexSplitter {
 public:
  VertexSplitter(const Geometry& geometry, ArrayDecoder& decoder)
      : geometry_(geometry),
        normal_turn_(glm::transpose(glm::inverse(glm::dmat3(geometry.to_asset)))),
        normals_(geometry.object->record->child("LayerElementNormal"), "Normals", "NormalsIndex", 3,
                 decoder),
        colours_(geometry.object->record->child("LayerElementColor"), "Colors", "ColorIndex", 4,
                 decoder),
        vertices_of_(geometry.mesh.positions.size()) {
    constexpr std::size_t kMostSets = 8;
    for (const Record& element : geometry.object->record->children) {
      if (element.name != "LayerElementUV" || element.child("UV").length() == 0) continue;
      if (uvs_.size() == kMostSets) break;
      uvs_.emplace_back(element, "UV", "UVIndex", 2, decoder);
      uv_names.push_back(element.child("Name").text());
    }
    mesh.name = geometry.mesh.name;
    mesh.uvs.resize(uvs_.size());
    mesh.influence_starts.push_back(0);
  }

  std::uint32_t vertex_of(std::uint32_t index, const Look& look) {
    const Corner& corner = geometry_.corners[index];
    const glm::vec3 normal = unit_or(normal_turn_ * glm::dvec3(normals_.at(index, corner)), kUp);
    const glm::vec4 colour = glm::convertSRGBToLinear(colours_.at(index, corner));
    corner_uvs_.clear();
    for (const CornerValues& set : uvs_) {
      glm::vec2 uv = set.at(index, corner);
      if (std::ssize(corner_uvs_) == look.material.colour_map.uv_set) {
        uv = uv * look.uv_scale + look.uv_offset;
      }
      corner_uvs_.emplace_back(uv.x, 1.0F - uv.y);
    }
    std::vector<std::uint32_t>& known = vertices_of_[corner.point];
    const auto same = std::ranges::find_if(known, [&](std::uint32_t vertex) {
      return (normals_.empty() || glm::distance(mesh.normals[vertex], normal) < 1e-3F) &&
             (colours_.empty() || mesh.colours[vertex] == colour) &&
             std::ranges::equal(mesh.uvs, corner_uvs_, {},
                                [vertex](const auto& set) { return set[vertex]; });
    });
    if (same != known.end()) return *same;

    const auto vertex = static_cast<std::uint32_t>(points.size());
    limits::kVertices.check(vertex);
    constexpr std::size_t kMostCompared = 32;
    if (known.size() < kMostCompared) known.push_back(vertex);
    if (!normals_.empty()) mesh.normals.push_back(normal);
    if (!colours_.empty()) mesh.colours.push_back(colour);
    for (std::size_t set = 0; set < uvs_.size(); ++set) mesh.uvs[set].push_back(corner_uvs_[set]);
    copy_point(corner.point);
    return vertex;
  }

  Mesh mesh;
  std::vector<std::uint32_t> points;  ///< The point of each vertex.
  std::vector<std::string_view> uv_names;

 private:
  void copy_point(std::uint32_t point) {
    const Mesh& whole = geometry_.mesh;
    points.push_back(point);
    mesh.positions.push_back(whole.positions[point]);
    mesh.influences.insert(mesh.influences.end(),
                           whole.influences.begin() + whole.influence_starts[point],
                           whole.influences.begin() + whole.influence_starts[point + 1]);
    limits::kDecodedBytes.check(mesh.influences.size() * sizeof(Influence));
    mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
  }

  const Geometry& geometry_;
  glm::dmat3 normal_turn_;
  CornerValues normals_;
  CornerValues colours_;
  std::vector<CornerValues> uvs_;
  std::vector<std::vector<std::uint32_t>> vertices_of_;  ///< By point.
  std::vector<glm::vec2> corner_uvs_;
};

/// The record with the offsets of `shape`, or null if it is not a shape of `geometry`.
const Record* offsets_of(const Shape& shape, const Object& geometry, Losses& losses) {
  if (shape.object == &geometry) {
    return &*std::ranges::find_if(geometry.record->children, [&](const Record& part) {
      return part.name == "Shape" && part.text() == shape.full_name;
    });
  }
  for (const Object* deformer : geometry.parts("Deformer", "BlendShape")) {
    if (std::ranges::count(shape.object->targets, deformer, &Link::object) == 0) continue;
    const std::vector<const Object*> steps = shape.object->parts("Geometry");
    if (steps.size() > 1) losses.add("the in-between steps of blend shapes", shape.name);
    return steps.empty() ? nullptr : steps.back()->record;
  }
  return nullptr;
}

bool has_custom_property(const Object& object) {
  // Maya puts these on every joint.
  const auto is_custom = [](const Record& property) {
    return property.text(property.name == "P" ? 3 : 2).find('U') != std::string_view::npos &&
           property.text() != "lockInfluenceWeights" && property.text() != "filmboxTypeID" &&
           property.text() != "currentUVSet";
  };
  return std::ranges::any_of(object.record->child("Properties70").children, is_custom) ||
         std::ranges::any_of(object.record->child("Properties60").children, is_custom);
}

}  // namespace

AppearanceReader::AppearanceReader(const FbxDocument& document, ArrayDecoder& decoder)
    : document_(document), decoder_(decoder), textures_(document, losses_) {}

bool AppearanceReader::shows(int model) {
  const std::vector<Model>& models = document_.scene.models;
  const Object& object = *models[model].object;
  if (object.properties().real("Visibility", 1.0) == 0.0) {
    losses_.add("hidden meshes", object.name);
    return false;
  }
  for (int below = model; models[below].parent != kNoNode; below = models[below].parent) {
    // Models are in depth-first order, so a first child comes straight after its parent.
    const int above = models[below].parent;
    if (models[above].object->type != "LodGroup" || below == above + 1) continue;
    losses_.add("lower levels of detail", object.name);
    return false;
  }
  return true;
}

Mesh AppearanceReader::dress(const Geometry& geometry) {
  VertexSplitter splitter(geometry, decoder_);
  Mesh& mesh = splitter.mesh;
  const std::vector<Look> looks = read_looks(geometry, splitter.uv_names);
  for (const Look& look : looks) {
    Surface surface = geometry.mesh.surfaces[mesh.surfaces.size()];
    surface.material = look.material;
    for (const glm::uvec3& t : std::span(geometry.triangle_corners)
                                   .subspan(surface.first_triangle, surface.triangle_count)) {
      glm::uvec3& vertices = mesh.triangles.emplace_back();
      for (int i = 0; i < 3; ++i) vertices[i] = splitter.vertex_of(t[i], look);
    }
    mesh.surfaces.push_back(std::move(surface));
  }
  const auto is_white = [](const glm::vec4& c) {
    return glm::distance(c, glm::vec4(1.0F)) < 1e-3F;
  };
  if (std::ranges::all_of(mesh.colours, is_white)) {
    mesh.colours.clear();
  } else if (std::ranges::any_of(looks, [](const Look& look) {
               return look.material.colour_map.image != nullptr;
             })) {
    // Beside a texture they are masks for a shader, and glTF would tint the mesh with them.
    losses_.add("the vertex colours of textured meshes", mesh.name);
    mesh.colours.clear();
  }
  mesh.morphs = read_morphs(geometry, splitter.points);
  return std::move(mesh);
}

std::vector<Look> AppearanceReader::read_looks(const Geometry& geometry,
                                               std::span<const std::string_view> uv_sets) {
  const std::vector<const Object*> textures = geometry.model->parts("Texture");
  const CornerValues texture_indices(geometry.object->record->child("LayerElementTexture"),
                                     "TextureId", "", 1, decoder_);
  std::vector<Look> looks;
  for (const Surface& surface : geometry.mesh.surfaces) {
    const std::uint32_t corner = geometry.triangle_corners[surface.first_triangle].x;
    const float index = texture_indices.at(corner, geometry.corners[corner]).x;
    const bool has_own = index >= 0.0F && index < static_cast<float>(textures.size());
    looks.push_back(textures_.look_of(geometry.materials[looks.size()],
                                      has_own ? textures[static_cast<std::size_t>(index)] : nullptr,
                                      uv_sets));
  }
  return looks;
}

std::vector<Morph> AppearanceReader::read_morphs(const Geometry& geometry,
                                                 std::span<const std::uint32_t> points) {
  const Scene& scene = document_.scene;
  const glm::dmat3 to_asset = glm::dmat3(geometry.to_asset) * scene.space.metres_per_unit;
  std::vector<Morph> morphs;
  for (int index = 0; index < std::ssize(scene.shapes); ++index) {
    const Record* const record = offsets_of(scene.shapes[index], *geometry.object, losses_);
    if (record == nullptr) continue;
    const auto moved = decoder_.numbers<std::int32_t>(record->child("Indexes"));
    const auto numbers = decoder_.numbers<double>(record->child("Vertices"));
    std::vector<glm::vec3> by_point(geometry.mesh.positions.size(), glm::vec3(0.0F));
    for (std::size_t at = 0; at < std::min(moved.size(), numbers.size() / 3); ++at) {
      if (moved[at] < 0 || moved[at] >= std::ssize(by_point)) continue;
      by_point[moved[at]] =
          to_asset * glm::dvec3(numbers[3 * at], numbers[(3 * at) + 1], numbers[(3 * at) + 2]);
    }
    Morph& morph = morphs.emplace_back();
    morph.name = scene.shapes[index].name;
    const auto weight =
        static_cast<float>(rest_value(scene, Animated::ShapeWeight, index).x / 100.0);
    if (std::isfinite(weight)) morph.weight = weight;
    for (std::uint32_t vertex = 0; vertex < points.size(); ++vertex) {
      const glm::vec3& offset = by_point[points[vertex]];
      if (!std::isnormal(glm::dot(offset, offset))) continue;
      morph.vertices.push_back(vertex);
      morph.offsets.push_back(offset);
    }
  }
  return morphs;
}

void AppearanceReader::finish(std::vector<std::string>& warnings) {
  const Scene& scene = document_.scene;
  for (const Object& object : scene.objects.all()) {
    if (object.kind == "Constraint") losses_.add("constraints", object.name);
    if (object.kind != "Model") continue;
    const bool is_node = document_.model_nodes[scene.model_of(&object)] != kNoNode;
    if (is_node || !geometries_of(object).empty()) {
      if (has_custom_property(object)) losses_.add("the custom properties of", object.name);
    } else if (object.type == "Camera" || object.type == "Light") {
      losses_.add("cameras and lights", object.name);
    } else {
      losses_.add("nodes that are neither joints nor meshes", object.name);
    }
  }
  losses_.report(warnings);
}

}  // namespace understudy::fbx
