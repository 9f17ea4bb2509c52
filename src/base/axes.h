#pragma once
#include "base/words.h"
#include "understudy/asset.h"

namespace understudy {

template <>
inline constexpr std::array kWords<Axis>{"+X", "-X", "+Y", "-Y", "+Z", "-Z"};

/// "Y", "+y" or "-Z". Throws Error, which names the `option`.
Axis parse_axis(const std::string& text, std::string_view option);

inline glm::vec3 to_vector(Axis axis) {
  const int index = static_cast<int>(axis);
  glm::vec3 vector(0.0F);
  vector[index / 2] = index % 2 == 0 ? 1.0F : -1.0F;
  return vector;
}

}  // namespace understudy
