// What a face needs to be read in a picture: its blend shapes and its colour maps.
#pragma once
#include <map>

#include "formats/common/images.h"
#include "understudy/asset.h"

namespace understudy::preview {

class Looks {
 public:
  /// Reads the asset's file again if it has blend shapes; a body is clearer without its textures.
  Looks(const Asset& asset, bool with_maps);

  /// The asset's own, or the same with their appearance.
  [[nodiscard]] const Asset& asset() const { return *asset_; }
  /// Null if the material has none, or none is drawn.
  [[nodiscard]] const Pixels* map_of(const Material& material) const;

 private:
  const Asset* asset_;
  std::map<const Image*, Pixels> maps_;
};

/// Linear RGBA. The map repeats.
glm::vec4 colour_at(const Pixels& map, const glm::vec2& uv);

/// The mesh's positions with its blend shapes at that frame of the clip.
std::vector<glm::vec3> shaped_positions(const Mesh& mesh, const Clip& clip, int frame);

}  // namespace understudy::preview
