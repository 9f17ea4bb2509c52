#include "retarget/solver/curves.h"

#include <algorithm>

namespace understudy {

namespace {

/// A row of the factor L of a symmetric matrix with five diagonals, L D Lᵀ.
struct Factor {
  Block near{0.0F};
  Block far{0.0F};
  Block inverse{1.0F};  ///< Of D.
};

/// Solves for `values` in place. `speed` and `bend` weigh first and second differences.
void solve_banded(std::span<Block> values, const Block& speed, const Block& bend,
                  std::vector<Factor>& factors) {
  const auto count = static_cast<int>(values.size());
  // How many first and second differences there are about a knot.
  const auto first_at = [&](int knot) { return knot >= 1 && knot < count ? 1.0F : 0.0F; };
  const auto second_at = [&](int knot) { return knot >= 1 && knot < count - 1 ? 1.0F : 0.0F; };
  factors.clear();
  // Away from the ends the rows of the factor soon become alike, and the last of them is repeated.
  constexpr int kUnlikeRows = 48;
  const auto row_of = [&](int knot) -> const Factor& {
    const int skipped = std::max(count - 2 - kUnlikeRows, 0);
    return factors[knot < count - 2 ? std::min(knot, kUnlikeRows - 1) : knot - skipped];
  };
  Factor one;
  Factor two;
  for (int knot = 0; knot < count; ++knot) {
    if (knot < kUnlikeRows || knot >= count - 2) {
      const Block diagonal =
          1.0F + (speed * (first_at(knot) + first_at(knot + 1))) +
          (bend * (second_at(knot - 1) + (4.0F * second_at(knot)) + second_at(knot + 1)));
      const Block far = bend * second_at(knot - 1);
      const Block near = (-speed * first_at(knot)) -
                         (bend * (2.0F * (second_at(knot - 1) + second_at(knot)))) -
                         (far * one.near);
      Factor& row = factors.emplace_back(Factor{near * one.inverse, far * two.inverse});
      row.inverse = 1.0F / (diagonal - (row.near * near) - (row.far * far));
      two = std::exchange(one, row);
    }
    if (knot >= 1) values[knot] -= one.near * values[knot - 1];
    if (knot >= 2) values[knot] -= one.far * values[knot - 2];
  }
  for (int knot = count - 1; knot >= 0; --knot) {
    values[knot] *= row_of(knot).inverse;
    if (knot + 1 < count) values[knot] -= row_of(knot + 1).near * values[knot + 1];
    if (knot + 2 < count) values[knot] -= row_of(knot + 2).far * values[knot + 2];
  }
}

/// Keeps tails that die away from becoming subnormal numbers, which are slow.
constexpr float kBias = 1e-12F;

}  // namespace

int Curves::own_knot(int knot) const {
  const int period = knots_ - 1;
  if (knot >= 0 && knot < period) return knot;
  return loops_ && period > 0 ? ((knot % period) + period) % period : std::clamp(knot, 0, period);
}

float Curves::sharpest_bend(int knot) const {
  const std::array near{at(knot - 1), at(knot), at(knot + 1)};
  float sharpest = 0.0F;
  for (int block = 0; block < blocks_; ++block) {
    const Block bend = near[0][block] + near[2][block] - (2.0F * near[1][block]);
    sharpest = std::max(sharpest, glm::dot(bend, bend));
  }
  return std::sqrt(sharpest);
}

void Curves::sample(double share, std::span<Block> values) const {
  const double exact = share * (knots_ - 1);
  const auto knot = static_cast<int>(exact + 1e-6);
  const auto t = static_cast<float>(exact - knot);
  const std::array near{at(knot - 1), at(knot), at(knot + 1), at(knot + 2)};
  // Catmull-Rom.
  const float before = -0.5F * t * (1.0F - t) * (1.0F - t);
  const float after = -0.5F * t * t * (1.0F - t);
  const float next = (t * t * (3.0F - (2.0F * t))) - before;
  for (int block = 0; block < blocks_; ++block) {
    values[block] = (before * near[0][block]) + ((1.0F - before - next - after) * near[1][block]) +
                    (next * near[2][block]) + (after * near[3][block]);
  }
}

Curves Curves::resampled(int knots) && {
  if (knots == knots_) return std::move(*this);
  Curves other(knots, blocks_, loops_);
  for (int knot = 0; knot < knots; ++knot) sample(1.0 * knot / std::max(knots - 1, 1), other[knot]);
  return other;
}

[[gnu::flatten]] Curves Curves::smoothed(std::span<const Block> seconds,
                                         std::span<const Block> ties, float spacing) const {
  constexpr float kMarginSeconds = 1.0F;  // Of a loop's repeats, by when its ends are not felt.
  const int margin = loops_ ? static_cast<int>(std::ceil(kMarginSeconds / spacing)) : 0;
  Curves smooth(knots_, blocks_, loops_);
  std::vector<Block> values(knots_ + (2 * margin));
  std::vector<Factor> factors;
  for (int block = 0; block < blocks_; ++block) {
    for (int knot = 0; knot < std::ssize(values); ++knot)
      values[knot] = at(knot - margin)[block] + kBias;
    const Block knots = seconds[block] * seconds[block] / (spacing * spacing);
    solve_banded(values, 2.0F * knots / ties[block], knots * knots / ties[block], factors);
    if (block != kShiftBlock) limit_slew(std::span(values), weights::kFastestCorrection * spacing);
    for (int knot = 0; knot < knots_; ++knot) smooth[knot][block] = values[knot + margin];
  }
  return smooth;
}

}  // namespace understudy
