// What ReadOptions::appearance adds to an FBX file's meshes.
#pragma once
#include "formats/fbx/read/geometry.h"
#include "formats/fbx/read/materials.h"

namespace understudy::fbx {

class AppearanceReader {
 public:
  AppearanceReader(const FbxDocument& document, ArrayDecoder& decoder);

  /// False for a model that is hidden, or is a lower level of detail.
  bool shows(int model);
  /// The mesh, which has its weights, with normals, UVs, colours, shapes and textures. A point
  /// becomes a vertex for each distinct corner that it has.
  Mesh dress(const Geometry& geometry);
  /// Lists what the file holds and the asset does not.
  void finish(std::vector<std::string>& warnings);

 private:
  std::vector<Look> read_looks(const Geometry& geometry, std::span<const std::string_view> uv_sets);
  std::vector<Morph> read_morphs(const Geometry& geometry, std::span<const std::uint32_t> points);

  const FbxDocument& document_;
  ArrayDecoder& decoder_;
  Losses losses_;
  TextureReader textures_;
};

}  // namespace understudy::fbx
