#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "check/figures/comparison.h"
#include "check/figures/figures.h"

namespace understudy::measure {

struct Measurement {
  Figure figure = Figure::Slide;
  Reading result;
  std::optional<Reading> source;  ///< The same figure of the source itself.
  std::optional<float> limit;     ///< In the figure's unit.

  [[nodiscard]] float value() const { return info(figure).judged(result); }
  [[nodiscard]] bool passes() const { return !limit || value() <= *limit; }
};

struct Assessment {
  std::vector<Measurement> measurements;  ///< Only those that could be measured, in Figure's order.
  bool in_place = false;
  int arm_vertices = 0;  ///< What the body penetration is a percentage of.
  std::vector<std::string> notes;

  [[nodiscard]] const Measurement* find(Figure figure) const;
  [[nodiscard]] bool passes() const;
};

/// The skin takes some hundred times as long as the joints.
enum class Depth : std::uint8_t { Joints, Skin };

Assessment assess(const Comparison& comparison, Depth depth, const Limits& limits = {});

}  // namespace understudy::measure
