// One Gauss-Newton step: a small quadratic programme with bounds on its forces.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "retarget/solver/linkage.h"

namespace understudy {

/// How fast one residual changes with each block of unknowns.
class Slopes {
 public:
  void add(int block, const Block& slope) {
    const std::uint64_t bit = std::uint64_t{1} << block;
    values_[block] = (mask_ & bit) != 0 ? values_[block] + slope : slope;
    mask_ |= bit;
  }

 private:
  friend class Equations;
  std::uint64_t mask_ = 0;  ///< The blocks that are set.
  Block* values_ = nullptr;
};

/// Each unknown is on a spring of its own, so the step is found from the rows' forces, of which
/// there are few. It allocates only when it is made.
class Equations {
 public:
  explicit Equations(int blocks);

  /// Forgets all rows and springs.
  void clear();
  /// Pulls the step of a block towards `step`.
  void add_spring(int block, const Block& stiffness, const Block& step) {
    stiffness_[block] += stiffness;
    step_[block] += stiffness * step;
  }

  /// A row whose slopes times the step should come to `wanted`. Its force is what is left of that,
  /// over `give`. The caller fills in the slopes before it adds the next row.
  Slopes& add_row(float wanted, float give);
  /// The same, with a force that stays between `least` and `most`.
  Slopes& add_row(float wanted, float give, float least, float most);

  /// Returns the step.
  std::span<Block> solve();

 private:
  /// Rows beyond these are dropped.
  static constexpr int kMostRows = 64;

  struct Row {
    Slopes slopes;
    float wanted = 0.0F;
    float give = 0.0F;
    float least = 0.0F;
    float most = 0.0F;
  };

  void couple_rows(int count);
  void eliminate_unbounded(int count, int unbounded);
  void relax_bounded(int count, int unbounded);
  [[nodiscard]] float* coupling(int row) { return &couplings_[std::size_t{1} * row * stride_]; }

  std::vector<Block> stiffness_;
  std::vector<Block> step_;
  std::vector<Block> slopes_;
  std::vector<Row> rows_;
  int row_count_ = 0;
  std::vector<const Row*> order_;  ///< The rows without bounds come first.
  int stride_ = 0;
  std::vector<float> couplings_;  ///< How far a force on one row moves each of the others.
  std::vector<float> lacking_;    ///< Per row, what is left of what it wants.
  std::vector<float> forces_;
};

}  // namespace understudy
