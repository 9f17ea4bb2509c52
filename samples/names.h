#pragma once
#include <array>
#include <string>
#include <string_view>

#include "samples/figure.h"

namespace understudy::samples {

/// The words of one naming scheme. In a pattern, {0} is a word and {1} a number from 1.
struct Names {
  std::string_view root;
  std::string_view hips;
  std::string_view spine;
  std::string_view neck;
  std::string_view head;
  std::array<std::string_view, 4> arm;  ///< Clavicle to hand.
  std::array<std::string_view, 4> leg;  ///< Thigh to toes.
  std::array<std::string_view, 5> fingers;
  std::string_view number_pattern;
  std::string_view twist_pattern;
  std::string_view end_pattern;
  std::string_view left_pattern;
  std::string_view right_pattern;

  [[nodiscard]] std::string numbered(std::string_view word, int number) const;
  [[nodiscard]] std::string twist(std::string_view word) const;
  [[nodiscard]] std::string end(std::string_view word) const;
  [[nodiscard]] std::string sided(Side side, std::string_view word) const;
};

const Names& names_of(Naming naming);

}  // namespace understudy::samples
