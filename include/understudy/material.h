// How a mesh looks, as far as that is carried from one format to another.
#pragma once
#include <cstdint>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <string>

namespace understudy {

/// The pixels of a texture, still compressed.
struct Image {
  std::string name;   ///< Without a folder or an extension.
  std::string bytes;  ///< A PNG or JPEG file.
};

/// An image as a material uses it.
struct Texture {
  std::shared_ptr<const Image> image;  ///< Null where the material has no such texture.
  int uv_set = 0;                      ///< Index into the mesh's `uvs`.
  bool repeats = true;                 ///< False clamps at the edges.

  friend bool operator==(const Texture&, const Texture&) = default;
};

/// Whether alpha is ignored, cuts holes, or lets the background through.
enum class AlphaMode : std::uint8_t { Opaque, Cutout, Blend };

/// What the materials of FBX and glTF have in common. Colours are linear, and multiply their maps.
struct Material {
  std::string name;
  glm::vec4 base_colour{0.8F, 0.8F, 0.8F, 1.0F};
  glm::vec3 emission{0.0F};
  float metallic = 0.0F;
  float roughness = 0.7F;
  AlphaMode alpha = AlphaMode::Opaque;
  bool double_sided = false;
  Texture colour_map;
  Texture normal_map;
  Texture emission_map;

  friend bool operator==(const Material&, const Material&) = default;
};

}  // namespace understudy
