// The normal equations of a weighted least-squares problem over both arms.
#if defined(UNDERSTUDY_ARM_EQUATIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_ARM_EQUATIONS_INL_H
#undef UNDERSTUDY_ARM_EQUATIONS_INL_H
#else
#define UNDERSTUDY_ARM_EQUATIONS_INL_H
#endif

#include "math/simd/geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// One arm's unknowns: the shoulder's rotation vector in world space, the elbow's added bend, and
/// how far the clavicle swings forward.
inline constexpr int kArmUnknowns = 5;
inline constexpr int kElbow = 3;
inline constexpr int kClavicle = 4;
inline constexpr int kUnknowns = 2 * kArmUnknowns;
using ArmAngles = std::array<Real, kUnknowns>;

/// How fast one arm's unknowns change a residual.
using Jacobian = std::array<Real, kArmUnknowns>;

class ArmEquations {
 public:
  /// Starts with a cost of `weight` per squared radian from `start` to `angles`.
  HWY_INLINE void reset(const ArmAngles& angles, const ArmAngles& start, float weight) {
    for (Real& entry : matrix_) entry = 0.0F;
    cost_ = 0.0F;
    for (int i = 0; i < kUnknowns; ++i) {
      rhs_[i] = 0.0F;
      add(i, angles[i] - start[i], weight);
    }
  }

  /// Adds `weight * (residual + step[unknown])^2` to the cost.
  HWY_INLINE void add(int unknown, Real residual, Real weight) {
    cost_ = cost_ + (weight * residual * residual);
    rhs_[unknown] = rhs_[unknown] - (weight * residual);
    entry(unknown, unknown) = entry(unknown, unknown) + weight;
  }

  /// Adds `weight * (residual + jacobian . step)^2`, where the first `kUsed` of the jacobian count.
  template <int kUsed = kArmUnknowns>
  HWY_INLINE void add(int arm, const Jacobian& jacobian, Real residual, Real weight) {
    cost_ = cost_ + (weight * residual * residual);
    add_jacobian<kUsed>(arm, jacobian, residual, weight);
  }

  /// The same for a residual that both arms move.
  HWY_INLINE void add(const std::array<Jacobian, 2>& jacobians, Real residual, Real weight) {
    add(0, jacobians[0], residual, weight);
    add_jacobian<kArmUnknowns>(1, jacobians[1], residual, weight);
    for (int row = 0; row < kArmUnknowns; ++row) {
      const Real scaled = weight * jacobians[1][row];
      for (int column = 0; column < kArmUnknowns; ++column) {
        Real& sum = entry(kArmUnknowns + row, column);
        sum = sum + (scaled * jacobians[0][column]);
      }
    }
  }

  /// The weight to add a residual with for its cost to grow only in proportion beyond `knee`, so
  /// that its pull has a limit. The rest of that cost is added here.
  HWY_INLINE Real limited(Real residual, Real weight, Real knee) {
    const Real excess = max(abs(residual) - knee, 0.0F);
    cost_ = cost_ + (weight * knee * excess);
    return weight * knee / (knee + excess);
  }

  /// The cost of no step.
  [[nodiscard]] HWY_INLINE Real cost() const { return cost_; }

  /// Becomes `other` in these lanes.
  HWY_INLINE void adopt(Mask lanes, const ArmEquations& other) {
    for (int i = 0; i < kEntries; ++i) matrix_[i] = select(lanes, other.matrix_[i], matrix_[i]);
    for (int i = 0; i < kUnknowns; ++i) rhs_[i] = select(lanes, other.rhs_[i], rhs_[i]);
    cost_ = select(lanes, other.cost_, cost_);
  }

  /// The best step, with `damping` times its square added to the cost: by L D L transposed.
  [[nodiscard]] ArmAngles solve(Real damping) const {
    std::array<Real, kEntries> lower;
    ArmAngles inverse;
    ArmAngles step;
    HWY_UNROLL(10)
    for (int row = 0; row < kUnknowns; ++row) {
      ArmAngles scaled;
      Real diagonal = matrix_[index(row, row)] + damping;
      Real side = rhs_[row];
      HWY_UNROLL(10)
      for (int column = 0; column < row; ++column) {
        Real sum = matrix_[index(row, column)];
        HWY_UNROLL(10)
        for (int k = 0; k < column; ++k) sum = sum - (scaled[k] * lower[index(column, k)]);
        scaled[column] = sum;
        const Real factor = lower[index(row, column)] = sum * inverse[column];
        diagonal = diagonal - (sum * factor);
        side = side - (factor * step[column]);
      }
      inverse[row] = 1.0F / diagonal;
      step[row] = side;
    }
    HWY_UNROLL(10)
    for (int row = kUnknowns - 1; row >= 0; --row) {
      Real sum = step[row] * inverse[row];
      HWY_UNROLL(10)
      for (int k = kUnknowns - 1; k > row; --k) sum = sum - (lower[index(k, row)] * step[k]);
      step[row] = sum;
    }
    return step;
  }

 private:
  static constexpr int kEntries = kUnknowns * (kUnknowns + 1) / 2;
  /// The matrix is symmetric, so only its lower triangle is kept.
  static constexpr int index(int row, int column) { return (row * (row + 1) / 2) + column; }
  HWY_INLINE Real& entry(int row, int column) { return matrix_[index(row, column)]; }

  template <int kUsed>
  HWY_INLINE void add_jacobian(int arm, const Jacobian& jacobian, Real residual, Real weight) {
    const int first = arm * kArmUnknowns;
    HWY_UNROLL(5)
    for (int row = 0; row < kUsed; ++row) {
      const Real scaled = weight * jacobian[row];
      rhs_[first + row] = rhs_[first + row] - (scaled * residual);
      Real* sums = &entry(first + row, first);
      HWY_UNROLL(5)
      for (int column = 0; column <= row; ++column)
        sums[column] = sums[column] + (scaled * jacobian[column]);
    }
  }

  std::array<Real, kEntries> matrix_;
  ArmAngles rhs_;
  Real cost_;
};

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
