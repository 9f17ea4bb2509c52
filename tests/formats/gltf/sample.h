// Small glTF files for the tests, put together without the code under test.
#pragma once
#include <nlohmann/json.hpp>

#include "formats/gltf/gltf.h"
#include "support/support.h"

namespace understudy::gltf {

struct Sample {
  nlohmann::ordered_json json;
  std::string binary;

  /// `members` is the JSON of the top level, without its braces or "asset".
  explicit Sample(const std::string& members);
  static Sample from_glb(const std::string& glb);

  /// Adds a buffer view, and returns its index.
  template <typename Number>
  int view(const std::vector<Number>& values) {
    return view_of({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)});
  }
  int view_of(std::string_view bytes);
  int accessor(int view_index, int component, int count, const std::string& type);
  /// Adds an accessor of floats, and returns its index.
  int floats(const std::vector<float>& values, const std::string& type);
  /// Adds a channel to animation `animation`.
  void key(int node, const std::string& path, const std::vector<float>& times,
           const std::vector<float>& values, const std::string& interpolation = "LINEAR",
           int animation = 0);

  /// The bytes of a buffer view in buffer 0, and the floats of an accessor that has one to itself.
  [[nodiscard]] std::string bytes_in(int view_index) const;
  [[nodiscard]] std::vector<float> floats_in(int accessor_index) const;
  [[nodiscard]] std::string glb() const;
  [[nodiscard]] Asset load() const { return read(glb(), "sample.glb", {}); }
};

/// Hips at 1 m with a foot on the floor and a head at 1.6 m, under a container. One triangle has
/// a corner at each joint and two morph targets. `store` takes the vertices from the world to
/// the space that they are stored in.
Sample skinned_sample(const glm::mat4& store = glm::mat4(1.0F));

Asset load_file(const std::filesystem::path& path);

}  // namespace understudy::gltf
