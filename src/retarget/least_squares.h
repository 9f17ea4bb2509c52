#pragma once
#include <algorithm>
#include <array>
#include <cmath>

namespace understudy {

/// The normal equations of a small weighted least-squares problem.
template <int kSize>
class LeastSquares {
 public:
  using Vector = std::array<float, kSize>;

  /// Adds `weight * (residual + slope . step)^2` to the cost.
  void add(const Vector& slope, float residual, float weight) {
    cost_ += weight * residual * residual;
    for (int row = 0; row < kSize; ++row) {
      if (slope[row] == 0.0F) continue;
      const float scaled = weight * slope[row];
      downhill_[row] -= scaled * residual;
      for (int column = 0; column < kSize; ++column) matrix_[row][column] += scaled * slope[column];
    }
  }

  /// The same for a slope of 1 in one unknown.
  void add(int unknown, float residual, float weight) {
    cost_ += weight * residual * residual;
    downhill_[unknown] -= weight * residual;
    matrix_[unknown][unknown] += weight;
  }

  /// The same, but growing only in proportion beyond `knee`, so that its pull has a limit.
  void add_limited(const Vector& slope, float residual, float weight, float knee) {
    const float excess = std::max(std::abs(residual) - knee, 0.0F);
    add(slope, residual, weight * knee / (knee + excess));
    cost_ += weight * knee * excess;
  }

  /// The cost of no step.
  [[nodiscard]] float cost() const { return cost_; }

  /// The best step, with `damping` times its square added to the cost. Every unknown has a term.
  [[nodiscard]] Vector solve(float damping) const {
    std::array<Vector, kSize> matrix = matrix_;
    Vector step = downhill_;
    for (int pivot = 0; pivot < kSize; ++pivot) matrix[pivot][pivot] += damping;
    for (int pivot = 0; pivot < kSize; ++pivot) {
      for (int row = pivot + 1; row < kSize; ++row) {
        const float factor = matrix[row][pivot] / matrix[pivot][pivot];
        for (int column = 0; column < kSize; ++column) {
          matrix[row][column] -= factor * matrix[pivot][column];
        }
        step[row] -= factor * step[pivot];
      }
    }
    for (int row = kSize - 1; row >= 0; --row) {
      for (int column = row + 1; column < kSize; ++column) {
        step[row] -= matrix[row][column] * step[column];
      }
      step[row] /= matrix[row][row];
    }
    return step;
  }

 private:
  std::array<Vector, kSize> matrix_{};
  Vector downhill_{};
  float cost_ = 0.0F;
};

}  // namespace understudy
