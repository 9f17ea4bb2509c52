#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "formats/common/images.h"
#include "formats/gltf/read/parts.h"

namespace understudy::gltf {
namespace {

Value older_shading(const Value& material) {
  return material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
}

/// Colour, normal and emission.
std::array<Value, 3> maps_of(const Value& material) {
  const Value colour = material["pbrMetallicRoughness"]["baseColorTexture"];
  return {colour ? colour : older_shading(material)["diffuseTexture"], material["normalTexture"],
          material["emissiveTexture"]};
}

Value transform_of(const Value& use) { return use["extensions"]["KHR_texture_transform"]; }

std::size_t uv_set_of(const Value& use) {
  return transform_of(use)["texCoord"].whole_or(use["texCoord"].whole_or(0));
}

}  // namespace

Material MaterialReader::read(const Value& reference) {
  if (!reference) return {};
  const Value stated = reference.follow("materials");
  const Value shading = stated["pbrMetallicRoughness"];
  glm::dvec4 colour(1.0);
  older_shading(stated)["diffuseFactor"].numbers({glm::value_ptr(colour), 4});
  shading["baseColorFactor"].numbers({glm::value_ptr(colour), 4});
  Material material{.name = std::string(stated["name"].text()), .base_colour = colour};
  if (losses_ == nullptr) return material;

  glm::dvec3 emission(0.0);
  stated["emissiveFactor"].numbers({glm::value_ptr(emission), 3});
  material.emission = emission;
  material.double_sided = stated["doubleSided"].flag();
  if (stated["alphaMode"].text() == "MASK") material.alpha = AlphaMode::Cutout;
  if (stated["alphaMode"].text() == "BLEND") material.alpha = AlphaMode::Blend;
  if (stated["occlusionTexture"]) losses_->add("the occlusion maps of", material.name);
  if (shading["metallicRoughnessTexture"]) {
    // The factors then only scale the map, and mean nothing without it.
    losses_->add("the metalness and roughness maps of", material.name);
  } else if (shading) {
    material.metallic = shading["metallicFactor"].number_or(1.0F);
    material.roughness = shading["roughnessFactor"].number_or(1.0F);
  }
  const auto [colour_use, normal_use, emission_use] = maps_of(stated);
  material.colour_map = read_texture(colour_use);
  material.normal_map = read_texture(normal_use);
  material.emission_map = read_texture(emission_use);
  // FBX has no factor on a map, so one that is turned off would shine.
  if (material.emission == glm::vec3(0.0F)) material.emission_map = {};
  return material;
}

Texture MaterialReader::read_texture(const Value& use) {
  if (!use) return {};
  const Value texture = use["index"].follow("textures");
  Value source = texture["source"];
  for (const std::string_view name : texture["extensions"].keys()) {
    if (!source) source = texture["extensions"][name]["source"];
  }
  if (!source) return {};
  const auto [entry, is_new] = images_.try_emplace(source.index_in("images"));
  if (is_new) entry->second = load_image(source);
  constexpr std::size_t kClampToEdge = 33071;
  const Value sampler = texture["sampler"];
  return {.image = entry->second,
          .uv_set = static_cast<int>(uv_set_of(use)),
          .repeats = !sampler || sampler.follow("samplers")["wrapS"].whole_or(0) != kClampToEdge};
}

std::shared_ptr<const Image> MaterialReader::load_image(const Value& reference) {
  const Value stated = reference.follow("images");
  const Value uri = stated["uri"];
  std::string name(uri && !uri.text().starts_with("data:") ? uri.text() : stated["name"].text());
  if (name.empty()) name = "image" + std::to_string(reference.whole());
  std::optional<std::string> bytes = uri ? load_uri(stated, accessors_.document())
                                         : std::string(accessors_.view_bytes(stated["bufferView"]));
  if (!bytes) {
    losses_->add(kMissingTextures, name);
    return nullptr;
  }
  accessors_.spend(static_cast<double>(bytes->size()));
  auto image = portable_image(name, std::move(*bytes));
  if (!image) losses_->add(kUnreadableTextures, name);
  return image;
}

glm::mat3x2 uv_transform_of(const Value& reference, std::size_t uv_set) {
  if (!reference) return glm::mat3x2(1.0F);
  for (const Value& use : maps_of(reference.follow("materials"))) {
    if (!use || uv_set_of(use) != uv_set) continue;
    glm::dvec2 offset(0.0);
    glm::dvec2 scale(1.0);
    transform_of(use)["offset"].numbers({glm::value_ptr(offset), 2});
    transform_of(use)["scale"].numbers({glm::value_ptr(scale), 2});
    const double angle = transform_of(use)["rotation"].number_or(0.0F);
    return {scale.x * glm::dvec2(std::cos(angle), -std::sin(angle)),
            scale.y * glm::dvec2(std::sin(angle), std::cos(angle)), offset};
  }
  return glm::mat3x2(1.0F);
}

}  // namespace understudy::gltf
