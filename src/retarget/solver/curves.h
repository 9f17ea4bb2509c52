// The corrections over a clip, and what their speed costs.
#pragma once
#include <span>
#include <vector>

#include "retarget/solver/linkage.h"

namespace understudy {

/// Blocks at evenly spread knots, from the clip's first frame to its last.
class Curves {
 public:
  /// All zero. If they loop, the last knot is the first again.
  Curves(int knots, int blocks, bool loops)
      : knots_(knots), blocks_(blocks), loops_(loops), values_(std::size_t{1} * knots * blocks) {}

  [[nodiscard]] int knots() const { return knots_; }
  [[nodiscard]] std::span<Block> all() { return values_; }
  [[nodiscard]] std::span<Block> operator[](int knot) {
    return all().subspan(std::size_t{1} * knot * blocks_, blocks_);
  }

  /// At a share of the way from 0 to 1, on a cubic between the knots.
  void sample(double share, std::span<Block> values) const;
  [[nodiscard]] Curves resampled(int knots) &&;

  /// The curves z that minimise tie (z - these)² + 2 (seconds z')² + (seconds² z'')², where knots
  /// are `spacing` seconds apart. That is a critically damped response, without lag. No joint
  /// then turns faster than weights::kFastestCorrection.
  [[nodiscard]] Curves smoothed(std::span<const Block> seconds, std::span<const Block> ties,
                                float spacing) const;

  /// The knot that stands for any other; those beyond the ends repeat the loop, or the end.
  [[nodiscard]] int own_knot(int knot) const;
  /// The longest second difference of a block there.
  [[nodiscard]] float sharpest_bend(int knot) const;
  /// Spreads out any turn of more than `most` from one knot to the next.
  void limit_turns(float most);

 private:
  [[nodiscard]] const Block* at(int knot) const {
    return &values_[std::size_t{1} * own_knot(knot) * blocks_];
  }

  int knots_;
  int blocks_;
  bool loops_;
  std::vector<Block> values_;
};

}  // namespace understudy
