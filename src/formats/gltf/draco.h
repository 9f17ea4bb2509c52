#pragma once
#include "formats/gltf/accessors.h"

namespace draco {
class Mesh;
}

namespace understudy::gltf {

inline constexpr std::string_view kDracoExtension = "KHR_draco_mesh_compression";

/// The decompressed vertices and triangles of a primitive that has that extension.
class DracoMesh {
 public:
  /// Throws Error.
  DracoMesh(const Value& primitive, Accessors& accessors);

  [[nodiscard]] std::size_t vertex_count() const;
  [[nodiscard]] bool has(std::string_view attribute) const;
  /// `width` finite values for each vertex.
  [[nodiscard]] std::vector<float> floats(std::string_view attribute, std::size_t width) const;
  [[nodiscard]] std::vector<std::uint32_t> corners() const;

 private:
  Value attributes_;
  Value extension_;
  std::shared_ptr<draco::Mesh> mesh_;
};

}  // namespace understudy::gltf
