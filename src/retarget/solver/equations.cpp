#include "retarget/solver/equations.h"

#include <algorithm>
#include <bit>

namespace understudy {

namespace {

constexpr int kMostSweeps = 12;
/// In leg lengths. The sweeps end when no row moves further.
constexpr float kSettled = 2e-5F;

void each_block(std::uint64_t mask, const auto& visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

float sum_of(const Block& block) { return (block.x + block.z) + (block.y + block.w); }

/// `count` is a multiple of four, so that the compiler can take that many at once.
void subtract(float* from, const float* values, float factor, int count) {
  for (int at = 0; at < count; at += 4) {
    std::array<float, 4> left;
    for (int i = 0; i < 4; ++i) left[i] = from[at + i] - (factor * values[at + i]);
    std::ranges::copy(left, from + at);
  }
}

}  // namespace

Equations::Equations(int blocks)
    : stiffness_(blocks),
      step_(blocks),
      slopes_(std::size_t{kMostRows + 1} * blocks),
      rows_(kMostRows + 1),
      order_(kMostRows),
      couplings_(std::size_t{kMostRows} * kMostRows),
      lacking_(kMostRows),
      forces_(kMostRows) {}

void Equations::clear() {
  std::ranges::fill(stiffness_, Block(0.0F));
  std::ranges::fill(step_, Block(0.0F));
  row_count_ = 0;
}

Slopes& Equations::add_row(float wanted, float give) {
  return add_row(wanted, give, -INFINITY, INFINITY);
}

Slopes& Equations::add_row(float wanted, float give, float least, float most) {
  Row& row = rows_[row_count_] = {{}, wanted, give, least, most};
  row.slopes.values_ = &slopes_[row_count_ * step_.size()];
  row_count_ = std::min(row_count_ + 1, kMostRows);
  return row.slopes;
}

void Equations::couple_rows(int count) {
  stride_ = (count + 3) / 4 * 4;
  std::fill_n(couplings_.begin(), count * stride_, 0.0F);
  std::array<Block, kMostBlocks> moves;
  for (int a = 0; a < count; ++a) {
    const Slopes& ours = order_[a]->slopes;
    Block done(0.0F);
    each_block(ours.mask_, [&](int block) {
      moves[block] = ours.values_[block] * stiffness_[block];
      done += ours.values_[block] * step_[block];
    });
    lacking_[a] = order_[a]->wanted - sum_of(done);
    for (int b = 0; b <= a; ++b) {
      const Slopes& theirs = order_[b]->slopes;
      if ((ours.mask_ & theirs.mask_) == 0) continue;
      Block sum(0.0F);
      each_block(ours.mask_ & theirs.mask_,
                 [&](int block) { sum += moves[block] * theirs.values_[block]; });
      coupling(a)[b] = coupling(b)[a] = sum_of(sum);
    }
    // No row is so firm that rounding could make two alike contradict each other.
    constexpr float kLeastGive = 2e-5F;
    coupling(a)[a] += std::max(order_[a]->give, kLeastGive * coupling(a)[a]);
  }
}

void Equations::eliminate_unbounded(int count, int unbounded) {
  for (int pivot = 0; pivot < unbounded; ++pivot) {
    const float* ours = coupling(pivot);
    const float inverse = 1.0F / ours[pivot];
    const int first = pivot / 4 * 4;
    for (int row = pivot + 1; row < count; ++row) {
      if (ours[row] == 0.0F) continue;
      const float factor = ours[row] * inverse;
      subtract(coupling(row) + first, ours + first, factor, stride_ - first);
      lacking_[row] -= factor * lacking_[pivot];
    }
  }
}

/// Projected Gauss-Seidel, from no force at all, so that like frames get like answers.
void Equations::relax_bounded(int count, int unbounded) {
  std::array<float, kMostRows> left{};
  std::copy_n(lacking_.begin(), count, left.begin());
  std::fill_n(forces_.begin(), count, 0.0F);
  const int first = unbounded / 4 * 4;
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    float furthest = 0.0F;
    for (int row = unbounded; row < count; ++row) {
      const float* ours = coupling(row);
      const float force =
          std::clamp(forces_[row] + (left[row] / ours[row]), order_[row]->least, order_[row]->most);
      const float change = force - std::exchange(forces_[row], force);
      if (change == 0.0F) continue;
      subtract(&left[first], ours + first, change, stride_ - first);
      furthest = std::max(furthest, std::abs(change) * ours[row]);
    }
    if (furthest < kSettled) break;
  }
}

std::span<Block> Equations::solve() {
  // From here on, the stiffness is its inverse.
  for (std::size_t block = 0; block < step_.size(); ++block) {
    stiffness_[block] = 1.0F / stiffness_[block];
    step_[block] *= stiffness_[block];
  }
  int count = 0;
  int unbounded = 0;
  for (const bool bounded : {false, true}) {
    unbounded = count;
    for (const Row& row : std::span(rows_).first(row_count_)) {
      if (std::isfinite(row.most) == bounded) order_[count++] = &row;
    }
  }
  couple_rows(count);
  eliminate_unbounded(count, unbounded);
  relax_bounded(count, unbounded);
  for (int row = count - 1; row >= 0; --row) {
    if (row < unbounded) {
      const float* ours = coupling(row);
      float left = lacking_[row];
      for (int later = row + 1; later < count; ++later) left -= ours[later] * forces_[later];
      forces_[row] = left / ours[row];
    }
    if (forces_[row] == 0.0F) continue;
    const Slopes& slopes = order_[row]->slopes;
    each_block(slopes.mask_, [&](int block) {
      step_[block] += forces_[row] * slopes.values_[block] * stiffness_[block];
    });
  }
  return step_;
}

}  // namespace understudy
