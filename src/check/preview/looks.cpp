#include "check/preview/looks.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "formats/format.h"

namespace understudy::preview {

Looks::Looks(const Asset& asset, bool with_maps) : asset_(&asset) {
  if (!asset.document || (asset.blend_shapes.empty() && !with_maps)) return;
  const Asset& dressed = asset.document->with_appearance();
  if (dressed.skeleton.size() != asset.skeleton.size()) return;
  asset_ = &dressed;
  for (const Mesh& mesh : dressed.meshes) {
    for (const Surface& surface : mesh.surfaces) {
      const Image* image = surface.material.colour_map.image.get();
      if (with_maps && image != nullptr && !maps_.contains(image))
        maps_.emplace(image, decode_pixels(image->bytes));
    }
  }
}

const Pixels* Looks::map_of(const Material& material) const {
  const auto found = maps_.find(material.colour_map.image.get());
  return found != maps_.end() && found->second.data ? &found->second : nullptr;
}

glm::vec4 colour_at(const Pixels& map, const glm::vec2& uv) {
  constexpr float kGamma = 2.2F;
  const glm::vec2 size(map.width, map.height);
  const glm::vec2 place = glm::fract(uv) * size;
  const auto index = [](float at, int count) {
    return at > 0.0F ? std::min(static_cast<int>(at), count - 1) : 0;
  };
  const auto bytes = map.at(index(place.x, map.width), index(place.y, map.height));
  const glm::vec4 colour = glm::vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0F;
  return {glm::pow(glm::vec3(colour), glm::vec3(kGamma)), colour.a};
}

std::vector<glm::vec3> shaped_positions(const Mesh& mesh, const Clip& clip, int frame) {
  std::vector<glm::vec3> positions = mesh.positions;
  for (const Morph& morph : mesh.morphs) {
    const auto curve = std::ranges::find(clip.curves, morph.name, &Curve::name);
    const float weight = curve == clip.curves.end() ? morph.weight : curve->values[frame];
    for (std::size_t at = 0; at < morph.vertices.size() && weight != 0.0F; ++at)
      positions[morph.vertices[at]] += weight * morph.offsets[at];
  }
  return positions;
}

}  // namespace understudy::preview
