// FBX's Phong and Lambert materials, and those of Maya and 3ds Max, as a Material.
#pragma once
#include <glm/vec2.hpp>
#include <map>

#include "formats/common/losses.h"
#include "formats/common/side_files.h"
#include "formats/fbx/document.h"

namespace understudy::fbx {

/// Without its textures.
Material plain_material(const Object& material);

/// The picture of a Texture, if the document holds it.
std::string_view embedded_bytes(const Object& texture, const ObjectGraph& objects);

/// The file that a Texture or its Video names.
SideFile find_texture_file(const Object& texture, const FbxDocument& character);

/// A material with its textures, and what its colour map does to UVs (whose origin is at the
/// bottom).
struct Look {
  Material material;
  glm::vec2 uv_scale{1.0F};
  glm::vec2 uv_offset{0.0F};
};

/// Loads each picture once.
class TextureReader {
 public:
  TextureReader(const FbxDocument& document, Losses& losses)
      : document_(document), losses_(losses) {}

  /// Either object may be null. FBX 6 hangs a `colour_texture` on the mesh and not on the material.
  Look look_of(const Object* material, const Object* colour_texture,
               std::span<const std::string_view> uv_sets);

 private:
  Texture read(const Object* texture, std::span<const std::string_view> uv_sets);
  std::shared_ptr<const Image> load(const Object& texture);
  void add_opacity(Material& material, const Texture& opacity);

  const FbxDocument& document_;
  Losses& losses_;
  std::map<std::string_view, std::shared_ptr<const Image>> images_;  ///< By file name.
  /// By colour map and opacity map.
  std::map<std::pair<const Image*, const Image*>, std::shared_ptr<const Image>> merged_;
};

}  // namespace understudy::fbx
