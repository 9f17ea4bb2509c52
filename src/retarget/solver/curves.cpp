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

/// Away from the ends the rows of a factor soon become alike, and the last of them is repeated.
constexpr int kUnlikeRows = 48;

/// Solves for `values` in place. `speed` and `bend` weigh first and second differences, per block.
/// The blocks go side by side, since each knot has to wait for the one before.
void solve_banded(Curves& values, std::span<const Block> speed, std::span<const Block> bend) {
  const int count = values.knots();
  const std::size_t blocks = speed.size();
  // How many first and second differences there are about a knot.
  const auto first_at = [&](int knot) { return knot >= 1 && knot < count ? 1.0F : 0.0F; };
  const auto second_at = [&](int knot) { return knot >= 1 && knot < count - 1 ? 1.0F : 0.0F; };
  const int skipped = std::max(count - 2 - kUnlikeRows, 0);
  // Two rows before the first, and two after the last, stand for nothing.
  std::vector<Factor> factors((count - skipped + 4) * blocks);
  const auto row_of = [&](int knot) {
    const int row = knot < count - 2 ? std::min(knot, kUnlikeRows - 1) : knot - skipped;
    return std::span(factors).subspan((row + 2) * blocks, blocks);
  };
  for (int knot = 0; knot < count; ++knot) {
    const std::span<Factor> row = row_of(knot);
    for (std::size_t i = 0; i < blocks && (knot < kUnlikeRows || knot >= count - 2); ++i) {
      const Factor& one = row_of(knot - 1)[i];
      const Block diagonal =
          1.0F + (speed[i] * (first_at(knot) + first_at(knot + 1))) +
          (bend[i] * (second_at(knot - 1) + (4.0F * second_at(knot)) + second_at(knot + 1)));
      const Block far = bend[i] * second_at(knot - 1);
      const Block near = (-speed[i] * first_at(knot)) -
                         (bend[i] * (2.0F * (second_at(knot - 1) + second_at(knot)))) -
                         (far * one.near);
      row[i] = {near * one.inverse, far * row_of(knot - 2)[i].inverse};
      row[i].inverse = 1.0F / (diagonal - (row[i].near * near) - (row[i].far * far));
    }
    const std::array at{values[knot], values[std::max(knot - 1, 0)], values[std::max(knot - 2, 0)]};
    for (std::size_t i = 0; i < blocks; ++i)
      at[0][i] -= (row[i].near * at[1][i]) + (row[i].far * at[2][i]);
  }
  for (int knot = count - 1; knot >= 0; --knot) {
    const std::array rows{row_of(knot), row_of(knot + 1), row_of(knot + 2)};
    const std::array at{values[knot], values[std::min(knot + 1, count - 1)],
                        values[std::min(knot + 2, count - 1)]};
    for (std::size_t i = 0; i < blocks; ++i) {
      at[0][i] = (at[0][i] * rows[0][i].inverse) - (rows[1][i].near * at[1][i]) -
                 (rows[2][i].far * at[2][i]);
    }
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
  Curves wide(knots_ + (2 * margin), blocks_, false);
  for (int knot = 0; knot < wide.knots_; ++knot) {
    std::ranges::transform(std::span(at(knot - margin), blocks_), wide[knot].begin(),
                           [](const Block& value) { return value + kBias; });
  }
  std::vector<Block> speed(blocks_);
  std::vector<Block> bend(blocks_);
  for (int block = 0; block < blocks_; ++block) {
    const Block knots = seconds[block] * seconds[block] / (spacing * spacing);
    speed[block] = 2.0F * knots / ties[block];
    bend[block] = knots * knots / ties[block];
  }
  solve_banded(wide, speed, bend);
  wide.limit_turns(weights::kFastestCorrection * spacing);
  if (!loops_) return wide;
  Curves smooth(knots_, blocks_, loops_);
  for (int knot = 0; knot < knots_; ++knot)
    std::ranges::copy(wide[knot + margin], smooth[knot].begin());
  return smooth;
}

void Curves::limit_turns(float most) {
  Flags is_steep(blocks_);
  for (int knot = 1; knot < knots_; ++knot) {
    const std::array near{(*this)[knot - 1], (*this)[knot]};
    for (int block = kShiftBlock + 1; block < blocks_; ++block) {
      const Block turn = near[1][block] - near[0][block];
      if (glm::dot(turn, turn) > most * most) is_steep[block] = 1;
    }
  }
  std::vector<Block> values(knots_);
  for (int block = 0; block < blocks_; ++block) {
    if (is_steep[block] == 0) continue;
    for (int knot = 0; knot < knots_; ++knot) values[knot] = (*this)[knot][block];
    limit_slew(std::span(values), most);
    for (int knot = 0; knot < knots_; ++knot) (*this)[knot][block] = values[knot];
  }
}

}  // namespace understudy
