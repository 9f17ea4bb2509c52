// The meshes of a new document: geometry, skins, blend shapes, materials and embedded textures.
#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <map>

#include "base/text.h"
#include "formats/common/images.h"
#include "formats/common/losses.h"
#include "formats/fbx/write/build.h"

namespace understudy::fbx {
namespace {

std::string uv_set_name(std::size_t set) { return "UV" + std::to_string(set); }

/// Importers unpack an embedded picture under this name, so it must be a plain one.
std::string picture_file_name(std::string name) {
  constexpr std::size_t kLongest = 80;
  name.resize(std::min(name.size(), kLongest));
  std::ranges::replace_if(
      name, [](char c) { return (c < '0' || c > '9') && ((c | 32) < 'a' || (c | 32) > 'z'); }, '_');
  return name.empty() ? "texture" : name;
}

class MaterialWriter {
 public:
  MaterialWriter(Draft& draft, Losses& losses) : draft_(draft), losses_(losses) {}

  std::int64_t id_of(const Material& material) {
    for (const auto& [known, id] : materials_) {
      if (known == material) return id;
    }
    const std::int64_t id = draft_.add_object(
        phong(material), names_.take(material.name.empty() ? "material" : material.name),
        "Material");
    connect(material.colour_map, id, "DiffuseColor");
    connect(material.normal_map, id, "NormalMap");
    connect(material.emission_map, id, "EmissiveColor");
    if (material.alpha != AlphaMode::Opaque) connect(material.colour_map, id, "TransparentColor");
    if (material.double_sided) losses_.add("the two-sidedness of materials", material.name);
    return materials_.emplace_back(material, id).second;
  }

 private:
  /// Roughness and metalness go where Blender reads them.
  static Record phong(const Material& material) {
    const double opacity = material.alpha == AlphaMode::Opaque ? 1.0 : material.base_colour.a;
    const double shininess = 100.0 * (1.0 - material.roughness) * (1.0 - material.roughness);
    Record body{.name = "Material"};
    body.add("Version", {int_value(102)});
    body.add("ShadingModel", {text_value("phong")});
    body.add("MultiLayer", {int_value(0)});
    set_vector_property(body, "DiffuseColor", "Color", material.base_colour);
    set_vector_property(body, "EmissiveColor", "Color", material.emission);
    set_vector_property(body, "TransparentColor", "Color", glm::dvec3(1.0));
    for (const auto& [name, value] : {std::pair<std::string_view, double>("DiffuseFactor", 1.0),
                                      {"EmissiveFactor", 1.0},
                                      {"SpecularFactor", 0.25},
                                      {"TransparencyFactor", 1.0 - opacity},
                                      {"Opacity", opacity},
                                      {"ShininessExponent", shininess},
                                      {"Shininess", shininess},
                                      {"ReflectionFactor", material.metallic}}) {
      set_property(body, name, "Number", "", "A", real_value(value));
    }
    return body;
  }

  void connect(const Texture& texture, std::int64_t material, std::string_view property) {
    if (!texture.image) return;
    const auto [video, file] = video_of(*texture.image);
    Record body{.name = "Texture"};
    body.add("Type", {text_value("TextureVideoClip")});
    body.add("Version", {int_value(202)});
    set_property(body, "UVSet", "KString", "", "", draft_.arena.text(uv_set_name(texture.uv_set)));
    set_property(body, "UseMaterial", "bool", "", "", int_value(1));
    for (const std::string_view name : {"WrapModeU", "WrapModeV"}) {
      set_property(body, name, "enum", "", "", int_value(texture.repeats ? 0 : 1));
    }
    body.add("Media", {draft_.arena.object_name(file, "Video")});
    body.add("FileName", {text_value(file)});
    body.add("RelativeFilename", {text_value(file)});
    const std::int64_t id = draft_.add_object(std::move(body), file, "Texture");
    draft_.connect(video, id);
    draft_.connect(id, material, property);
  }

  /// Its id and file name.
  std::pair<std::int64_t, std::string_view> video_of(const Image& image) {
    if (videos_.contains(&image)) return videos_[&image];
    const std::string_view file =
        draft_.arena.keep(files_.take(picture_file_name(image.name)) +
                          (image_type(image.bytes) == "image/jpeg" ? ".jpg" : ".png"));
    return videos_[&image] = {add_video(draft_, file, image.bytes), file};
  }

  Draft& draft_;
  Losses& losses_;
  std::vector<std::pair<Material, std::int64_t>> materials_;
  std::map<const Image*, std::pair<std::int64_t, std::string_view>> videos_;
  UniqueNames names_;
  UniqueNames files_;
};

Value integer_array(Draft& draft, const std::vector<std::int32_t>& numbers) {
  return draft.arena.deflate(draft.arena.array<std::int32_t>('i', numbers));
}

template <typename Vector, typename Change = std::identity>
Value vector_array(Draft& draft, const std::vector<Vector>& vectors, const Change& change = {}) {
  std::vector<double> numbers;
  for (const Vector& vector : vectors) {
    const auto changed = change(vector);
    for (int axis = 0; axis < Vector::length(); ++axis) numbers.push_back(changed[axis]);
  }
  return draft.arena.deflate(draft.arena.array<double>('d', numbers));
}

glm::dvec3 to_centimetres(const glm::vec3& metres) {
  return glm::dvec3(metres) * kCentimetresPerMetre;
}

/// Adds a layer element to `geometry`, and enters it in `layers`.
Record& add_element(Record& geometry, std::vector<Record>& layers, std::string_view type,
                    std::size_t index, std::string_view name, std::string_view mapping) {
  const Value number = int_value(static_cast<std::int64_t>(index));
  if (index == layers.size()) {
    layers.push_back({.name = "Layer", .values = {number}});
    layers.back().add("Version", {int_value(100)});
  }
  Record& entry = layers[index].add("LayerElement");
  entry.add("Type", {text_value(type)});
  entry.add("TypedIndex", {number});
  Record& element = geometry.add(type, {number});
  element.add("Version", {int_value(101)});
  element.add("Name", {text_value(name)});
  element.add("MappingInformationType", {text_value(mapping)});
  element.add("ReferenceInformationType",
              {text_value(mapping == "ByVertice" ? "Direct" : "IndexToDirect")});
  return element;
}

/// `slots` has the material index of each triangle.
Record geometry_record(Draft& draft, const Mesh& mesh, const std::vector<std::int32_t>& slots) {
  std::vector<std::int32_t> corners;
  for (const glm::ivec3 t : mesh.triangles) corners.insert(corners.end(), {t.x, t.y, t.z});
  const Value by_corner = integer_array(draft, corners);
  for (std::size_t last = 2; last < corners.size(); last += 3) corners[last] = ~corners[last];

  Record body{.name = "Geometry"};
  body.add("GeometryVersion", {int_value(124)});
  body.add("Vertices", {vector_array(draft, mesh.positions, to_centimetres)});
  body.add("PolygonVertexIndex", {integer_array(draft, corners)});
  std::vector<Record> layers;
  if (!mesh.normals.empty()) {
    add_element(body, layers, "LayerElementNormal", 0, "", "ByVertice")
        .add("Normals", {vector_array(draft, mesh.normals)});
  }
  if (!mesh.colours.empty()) {
    const auto to_srgb = [](const glm::vec4& colour) { return glm::convertLinearToSRGB(colour); };
    Record& element =
        add_element(body, layers, "LayerElementColor", 0, "Colour", "ByPolygonVertex");
    element.add("Colors", {vector_array(draft, mesh.colours, to_srgb)});
    element.add("ColorIndex", {by_corner});
  }
  for (std::size_t set = 0; set < mesh.uvs.size(); ++set) {
    const auto flip = [](const glm::vec2& uv) { return glm::dvec2(uv.x, 1.0 - uv.y); };
    Record& element = add_element(body, layers, "LayerElementUV", set,
                                  draft.arena.keep(uv_set_name(set)), "ByPolygonVertex");
    element.add("UV", {vector_array(draft, mesh.uvs[set], flip)});
    element.add("UVIndex", {by_corner});
  }
  add_element(body, layers, "LayerElementMaterial", 0, "", "ByPolygon")
      .add("Materials", {integer_array(draft, slots)});
  std::ranges::move(layers, std::back_inserter(body.children));
  return body;
}

void add_skin_deformer(Draft& draft, const Rebuilt& character, const Mesh& mesh,
                       std::span<const std::int64_t> node_ids, std::int64_t geometry) {
  const Skin& skin = character.skins[mesh.skin];
  std::vector<std::vector<std::int32_t>> points(skin.joints.size());
  std::vector<std::vector<double>> weights(skin.joints.size());
  for (std::int32_t vertex = 0; vertex < std::ssize(mesh.positions); ++vertex) {
    for (auto at = mesh.influence_starts[vertex]; at < mesh.influence_starts[vertex + 1]; ++at) {
      points[mesh.influences[at].joint].push_back(vertex);
      weights[mesh.influences[at].joint].push_back(mesh.influences[at].weight);
    }
  }
  Record body{.name = "Deformer"};
  body.add("Version", {int_value(101)});
  body.add("Link_DeformAcuracy", {real_value(50.0)});
  const std::int64_t id = draft.add_object(std::move(body), mesh.name, "Deformer", "Skin");
  draft.connect(id, geometry);
  const std::vector<Node>& nodes = character.skeleton.nodes;
  for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
    const int node = skin.joints[joint];
    ClusterBind bind{.joint = in_centimetres(skin.bind[joint])};
    int above = node;
    while (above != kNoNode && nodes[above].is_joint) above = nodes[above].parent;
    if (above != kNoNode) bind.armature = in_centimetres(character.bind_pose[above]);
    add_cluster(draft, id, node_ids[node], nodes[node].name, bind, points[joint], weights[joint]);
  }
}

void add_shape_deformer(Draft& draft, const Mesh& mesh, std::int64_t geometry) {
  Record body{.name = "Deformer"};
  body.add("Version", {int_value(100)});
  const std::int64_t deformer =
      draft.add_object(std::move(body), mesh.name + "_shapes", "Deformer", "BlendShape");
  draft.connect(deformer, geometry);
  for (Morph morph : mesh.morphs) {
    if (morph.vertices.empty()) {  // Readers refuse a shape without points.
      morph.vertices = {0};
      morph.offsets = {glm::vec3(0.0F)};
    }
    Record channel{.name = "Deformer"};
    channel.add("Version", {int_value(100)});
    set_property(channel, "DeformPercent", "Number", "", "A", real_value(100.0 * morph.weight));
    channel.add("DeformPercent", {real_value(100.0 * morph.weight)});
    channel.add("FullWeights", {draft.arena.array<double>('d', std::array{100.0})});
    const std::int64_t id =
        draft.add_object(std::move(channel), morph.name, "SubDeformer", "BlendShapeChannel");
    draft.connect(id, deformer);

    Record shape{.name = "Geometry"};
    shape.add("Version", {int_value(100)});
    shape.add("Indexes", {integer_array(draft, {morph.vertices.begin(), morph.vertices.end()})});
    shape.add("Vertices", {vector_array(draft, morph.offsets, to_centimetres)});
    shape.add("Normals",
              {vector_array(draft, morph.offsets, [](auto) { return glm::vec3(0.0F); })});
    draft.connect(draft.add_object(std::move(shape), morph.name, "Geometry", "Shape"), id);
  }
}

}  // namespace

void add_meshes(Draft& draft, const Rebuilt& character, std::span<const std::int64_t> node_ids,
                Record& bind_pose, WriteReport& report) {
  Losses losses;
  MaterialWriter materials(draft, losses);
  for (const Mesh& mesh : character.meshes) {
    const Skin& skin = character.skins[mesh.skin];
    const std::int64_t parent = skin.rigid && !skin.joints.empty() ? node_ids[skin.joints[0]] : 0;
    const std::int64_t model = add_model(draft, mesh.name, "Mesh", parent);
    std::vector<std::int64_t> used;
    std::vector<std::int32_t> slots(mesh.triangles.size());
    for (const Surface& surface : mesh.surfaces) {
      const std::int64_t material = materials.id_of(surface.material);
      const auto slot = static_cast<std::int32_t>(std::ranges::find(used, material) - used.begin());
      if (slot == std::ssize(used)) draft.connect(used.emplace_back(material), model);
      std::fill_n(slots.begin() + surface.first_triangle, surface.triangle_count, slot);
    }
    const std::int64_t geometry =
        draft.add_object(geometry_record(draft, mesh, slots), mesh.name, "Geometry", "Mesh");
    draft.connect(geometry, model);
    if (!mesh.morphs.empty()) add_shape_deformer(draft, mesh, geometry);
    if (skin.rigid) continue;
    add_skin_deformer(draft, character, mesh, node_ids, geometry);
    add_pose_node(draft, bind_pose, model, glm::dmat4(1.0));
  }
  losses.report(report.warnings);
}

}  // namespace understudy::fbx
