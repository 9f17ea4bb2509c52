#include "formats/fbx/read/materials.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/common/images.h"
#include "formats/io/files.h"

namespace understudy::fbx {
namespace {

enum class MapKind : std::uint8_t { Colour, Normal, Emission, Opacity };

/// The properties that textures connect to, in lower case and without a prefix such as "Maya|".
constexpr auto kMapProperties =
    std::to_array<std::pair<std::string_view, MapKind>>({{"diffusecolor", MapKind::Colour},
                                                         {"basecolor", MapKind::Colour},
                                                         {"base_color_map", MapKind::Colour},
                                                         {"tex_color_map", MapKind::Colour},
                                                         {"normalmap", MapKind::Normal},
                                                         {"normalcamera", MapKind::Normal},
                                                         {"norm_map", MapKind::Normal},
                                                         {"tex_normal_map", MapKind::Normal},
                                                         {"emissivecolor", MapKind::Emission},
                                                         {"emissioncolor", MapKind::Emission},
                                                         {"emit_color_map", MapKind::Emission},
                                                         {"tex_emissive_map", MapKind::Emission},
                                                         {"transparentcolor", MapKind::Opacity},
                                                         {"transparencyfactor", MapKind::Opacity},
                                                         {"opacity", MapKind::Opacity},
                                                         {"opacity_map", MapKind::Opacity},
                                                         {"cutout_map", MapKind::Opacity}});

float as_share(double value) {
  return value > 0.0 ? static_cast<float>(std::min(value, 1.0)) : 0.0F;
}

glm::vec3 as_colour(const glm::dvec3& value) {
  return {as_share(value.x), as_share(value.y), as_share(value.z)};
}

float opacity_of(const Properties& properties) {
  const glm::dvec3 clear = properties.vector("TransparentColor", glm::dvec3(0.0)) *
                           properties.real("TransparencyFactor", 0.0);
  const float opacity =
      as_share(properties.real("Opacity", 1.0 - ((clear.x + clear.y + clear.z) / 3)));
  // Exporters disagree on which way these run, and nobody means a character to be invisible.
  return opacity > 0.0F ? opacity : 1.0F;
}

std::string_view file_name_of(const Object& texture) {
  for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
    const std::string_view named = texture.record->child(field).text();
    if (!named.empty()) return named;
  }
  return texture.name;
}

std::string_view content_of(const Object& video) {
  const std::vector<Value>& values = video.record->child("Content").values;
  return values.empty() ? "" : values[0].bytes;
}

/// The texture of each kind, in the order of MapKind.
std::array<const Object*, 4> find_maps(const Object& material, Losses& losses) {
  std::array<const Object*, 4> maps{};
  for (auto [texture, property] : material.sources) {
    if (texture->kind == "LayeredTexture") {
      const std::vector<const Object*> layers = texture->parts("Texture");
      if (layers.size() > 1) losses.add("the upper layers of layered textures", texture->name);
      if (!layers.empty()) texture = layers.front();
    }
    if (texture->kind != "Texture") continue;
    const std::string role = lower_case(property.substr(property.rfind('|') + 1));
    const auto known = std::ranges::find_if(kMapProperties,
                                            [&](const auto& entry) { return entry.first == role; });
    if (known == kMapProperties.end()) {
      losses.add("textures other than colour, opacity, normal and emission", property);
    } else {
      maps[static_cast<std::size_t>(known->second)] = texture;
    }
  }
  return maps;
}

}  // namespace

/// Of several Videos of one file, only one has the content.
std::string_view embedded_bytes(const Object& texture, const ObjectGraph& objects) {
  const std::vector<const Object*> videos = texture.parts("Video");
  if (!videos.empty() && !content_of(*videos[0]).empty()) return content_of(*videos[0]);
  const std::string_view name = file_name_of(videos.empty() ? texture : *videos[0]);
  for (const Object& video : objects.all()) {
    if (video.kind == "Video" && file_name_of(video) == name && !content_of(video).empty()) {
      return content_of(video);
    }
  }
  return {};
}

Material plain_material(const Object& material) {
  const Properties properties = material.properties();
  Material plain{.name = to_utf8(material.name)};
  const glm::dvec3 colour =
      properties.vector("DiffuseColor", properties.vector("Diffuse", plain.base_colour));
  plain.base_colour = {as_colour(colour), opacity_of(properties)};
  plain.emission = as_colour(properties.vector("EmissiveColor", glm::dvec3(0.0)) *
                             properties.real("EmissiveFactor", 1.0));
  // Blender's rule. Many exporters state a shininess of 100 and mean no mirror by it.
  const double shininess = properties.real("Shininess", properties.real("ShininessExponent", 9.0));
  plain.roughness = std::max(0.3F, 1.0F - std::sqrt(as_share(shininess / 100.0)));
  if (plain.base_colour.a < 1.0F) plain.alpha = AlphaMode::Blend;
  return plain;
}

SideFile find_texture_file(const Object& texture, const FbxDocument& character) {
  std::vector<const Object*> namers = texture.parts("Video");
  namers.insert(namers.begin(), &texture);
  SideFile first;
  for (const Object* namer : namers) {
    for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
      const std::string_view named = namer->record->child(field).text();
      if (named.empty()) continue;
      SideFile file = find_texture(character.path, named, character.outside_files);
      if (!file.found.empty()) return file;
      if (first.name.empty()) first = std::move(file);
    }
  }
  return first;
}

Look TextureReader::look_of(const Object* material, const Object* colour_texture,
                            std::span<const std::string_view> uv_sets) {
  Look look{.material = material != nullptr ? plain_material(*material) : Material()};
  auto [colour, normal, emission, opacity] =
      material != nullptr ? find_maps(*material, losses_) : std::array<const Object*, 4>{};
  if (colour == nullptr) colour = colour_texture;
  Material& dressed = look.material;
  dressed.colour_map = read(colour, uv_sets);
  dressed.normal_map = read(normal, uv_sets);
  dressed.emission_map = read(emission, uv_sets);
  // In FBX a texture takes the place of the colour.
  if (dressed.emission_map.image) dressed.emission = glm::vec3(1.0F);
  if (colour != nullptr && dressed.colour_map.image) {
    dressed.base_colour = {glm::vec3(1.0F), dressed.base_colour.a};
    const Properties properties = colour->properties();
    look.uv_scale = properties.vector("Scaling", glm::dvec3(1.0));
    look.uv_offset = properties.vector("Translation", glm::dvec3(0.0));
    if (properties.vector("Rotation", glm::dvec3(0.0)) != glm::dvec3(0.0)) {
      losses_.add("the rotation of textures", colour->name);
    }
  }
  add_opacity(dressed, read(opacity, uv_sets));
  return look;
}

Texture TextureReader::read(const Object* texture, std::span<const std::string_view> uv_sets) {
  if (texture == nullptr) return {};
  const auto [entry, is_new] = images_.try_emplace(file_name_of(*texture));
  if (is_new) entry->second = load(*texture);
  if (!entry->second) return {};
  const Properties properties = texture->properties();
  const auto set = std::ranges::find(uv_sets, properties.text("UVSet"));
  return {.image = entry->second,
          .uv_set = set == uv_sets.end() ? 0 : static_cast<int>(set - uv_sets.begin()),
          .repeats = properties.integer("WrapModeU", 0) == 0};
}

std::shared_ptr<const Image> TextureReader::load(const Object& texture) {
  const std::string path = to_utf8(file_name_of(texture));
  const std::string name = path.substr(path.find_last_of("/\\") + 1);
  std::string bytes(embedded_bytes(texture, document_.scene.objects));
  if (bytes.empty()) {
    const std::filesystem::path file = find_texture_file(texture, document_).found;
    if (file.empty()) {
      losses_.add(kMissingTextures, name);
      return nullptr;
    }
    bytes = read_file(file);
  }
  auto image = portable_image(name, std::move(bytes));
  if (!image) losses_.add(kUnreadableTextures, name);
  return image;
}

void TextureReader::add_opacity(Material& material, const Texture& opacity) {
  if (!opacity.image) return;
  std::shared_ptr<const Image>& colour = material.colour_map.image;
  if (!colour) {
    losses_.add("opacity maps without a colour map", opacity.image->name);
    return;
  }
  const auto [entry, is_new] = merged_.try_emplace({colour.get(), opacity.image.get()});
  if (is_new) entry->second = with_opacity(colour, *opacity.image);
  material.base_colour.a = 1.0F;
  material.alpha = entry->second ? AlphaMode::Blend : AlphaMode::Opaque;
  if (!entry->second) return;
  colour = entry->second;
  material.double_sided = true;  // Hair and lashes are single cards.
}

}  // namespace understudy::fbx
