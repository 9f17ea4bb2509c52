#pragma once
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

#include "understudy/clip.h"

namespace understudy::studio {

using Json = nlohmann::ordered_json;

/// Without what is nested deeper than any request or project, as copying JSON recurses. What is no
/// JSON throws its exception, or is discarded.
Json parse_shallow(const std::string& text, bool throws);

/// A reply of JSON with arrays of numbers beside it, which the page uses without parsing them: the
/// JSON's length as four bytes, the JSON, and the arrays. All start at multiples of four bytes.
class Packet {
 public:
  /// Each returns what stands for the array in the JSON. `values` may be GLM's vectors.
  template <typename Values>
  Json floats(const Values& values) {
    return add("f32", values);
  }
  template <typename Values>
  Json integers(const Values& values) {
    return add("u32", values);
  }
  Json bytes(std::string_view values) { return add("u8", values); }

  /// Ten floats for each node: translation, rotation (x, y, z, w) and scale.
  Json pose(const Pose& pose);
  Json clip(const Clip& clip);

  [[nodiscard]] std::string with(const Json& json) const;

 private:
  template <typename Values>
  Json add(const char* type, const Values& values) {
    return append(type, values.data(), values.size() * sizeof(*values.data()));
  }
  Json append(const char* type, const void* data, std::size_t size);

  std::string arrays_;
};

}  // namespace understudy::studio
