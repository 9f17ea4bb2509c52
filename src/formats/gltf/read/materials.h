#pragma once
#include <glm/mat3x2.hpp>
#include <map>

#include "formats/common/losses.h"
#include "formats/gltf/accessors.h"

namespace understudy::gltf {

class MaterialReader {
 public:
  /// Textures are loaded, and what a Material cannot hold is listed, only if there are `losses`.
  MaterialReader(Accessors& accessors, Losses* losses) : accessors_(accessors), losses_(losses) {}

  /// `reference` is a primitive's material, and may be missing.
  Material read(const Value& reference);

 private:
  Texture read_texture(const Value& use);
  std::shared_ptr<const Image> load_image(const Value& reference);

  Accessors& accessors_;
  Losses* losses_;
  std::map<std::size_t, std::shared_ptr<const Image>> images_;
};

/// What the first of a material's maps that reads `uv_set` does to it. gltfpack undoes the
/// quantisation of UVs in this way.
glm::mat3x2 uv_transform_of(const Value& reference, std::size_t uv_set);

}  // namespace understudy::gltf
