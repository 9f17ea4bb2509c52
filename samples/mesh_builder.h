#pragma once
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "samples/flesh.h"

namespace understudy::samples {

struct Colour {
  std::string_view name;
  std::uint32_t srgb = 0;  ///< 0xRRGGBB.
};

/// Colours the surface wherever all of `bounds` are negative.
struct Patch {
  Colour colour;
  std::vector<Field> bounds;
};

/// One closed surface of a character.
struct Part {
  Shape shape;
  Colour colour;
  float cell = 0.0F;           ///< Metres between vertices.
  std::size_t triangles = 0;   ///< Thinned out to so many; 0 keeps the even mesh, which bends best.
  std::vector<Patch> patches;  ///< Later ones cover earlier ones.
};

/// Gathers parts into one mesh with a surface for each colour. Its influences name nodes.
class MeshBuilder {
 public:
  /// The part moves as `flesh` does.
  void add(const Part& part, const Flesh& flesh);
  [[nodiscard]] Mesh finish() &&;

 private:
  struct Coat {
    std::uint32_t srgb = 0;
    std::vector<glm::uvec3> triangles;
  };

  Mesh mesh_{.name = "body", .influence_starts = {0}};
  std::map<std::string_view, Coat> coats_;
};

}  // namespace understudy::samples
