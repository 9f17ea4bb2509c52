#pragma once
#include <algorithm>
#include <cmath>
#include <glm/vec3.hpp>
#include <vector>

namespace understudy {

/// The value that `share` (0 to 1) of `values` lie below; 0 if there are none.
inline float percentile(std::vector<float> values, float share) {
  if (values.empty()) return 0.0F;
  const auto nth = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

inline float median(std::vector<float> values) { return percentile(std::move(values), 0.5F); }

/// The median of each component.
inline glm::vec3 median(const std::vector<glm::vec3>& values) {
  glm::vec3 middle(0.0F);
  std::vector<float> component(values.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < values.size(); ++i) component[i] = values[i][axis];
    middle[axis] = median(component);
  }
  return middle;
}

}  // namespace understudy
