// World poses of a clip in model space, laid out so that a kernel takes many frames at a time.
#pragma once
#include <array>
#include <cassert>
#include <memory>
#include <span>

#include "math/filters.h"
#include "rig/rig_data.h"

namespace understudy {

inline constexpr int kNoRow = -1;
/// The frames of one block lie side by side, number for number.
inline constexpr int kBlockFrames = 16;
/// A row holds a position's x, y and z, and then a rotation's x, y, z and w.
inline constexpr int kRowNumbers = 7;

/// The nodes whose world transforms are worth keeping. Each has a row, in the body tree's order.
class Rows {
 public:
  Rows() = default;
  Rows(const RigData& rig, const std::vector<bool>& wanted);

  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] std::span<const int> nodes() const { return nodes_; }
  /// kNoRow for a node that has none, and for kNoNode.
  [[nodiscard]] int of(int node) const { return rows_[node + 1]; }
  /// The row after all that `row` carries.
  [[nodiscard]] int branch_end(int row) const { return ends_[row]; }
  [[nodiscard]] int hips() const { return hips_; }
  /// The nodes whose midpoint is the hip centre.
  [[nodiscard]] const std::array<int, 2>& hip_joints() const { return hip_joints_; }

 private:
  std::vector<int> nodes_;
  std::vector<int> rows_;
  std::vector<int> ends_;
  int hips_ = kNoNode;
  std::array<int, 2> hip_joints_{};
};

/// One frame's pose, for reading. Only nodes with a row may be asked for, and scale is left out.
class FrameView {
 public:
  /// `stride` floats lie between one number of the frame and the next.
  FrameView(const Rows& rows, float* first, int stride)
      : rows_(&rows), first_(first), stride_(stride) {}

  [[nodiscard]] const Rows& rows() const { return *rows_; }
  /// The first number; those of the next frames in the block follow it.
  [[nodiscard]] float* data() const { return first_; }
  /// Const, so that an assignment to it does not compile.
  [[nodiscard, gnu::always_inline]] const Transform operator[](int node) const {
    return row(rows_->of(node));
  }
  [[nodiscard, gnu::always_inline]] Transform row(int index) const {
    return {{number(index, 0), number(index, 1), number(index, 2)},
            {number(index, 6), number(index, 3), number(index, 4), number(index, 5)}};
  }

 protected:
  [[nodiscard]] float& number(int row, int index) const {
    assert(row != kNoRow);
    return first_[((row * kRowNumbers) + index) * stride_];
  }

 private:
  const Rows* rows_;
  float* first_;
  int stride_;
};

/// One frame's pose, for changing. The moves are those of BodyTree.
class Frame : public FrameView {
 public:
  using FrameView::FrameView;

  void set(int node, const Transform& world) const { set_row(rows().of(node), world); }
  void rotate(int node, const glm::quat& rotation) const;
  void orient(int node, const glm::quat& rotation) const;
  void shift(int node, const glm::vec3& offset) const;
  /// Becomes `other`, moved as a whole.
  void copy(FrameView other, const Transform& move = {}) const;

 private:
  void set_row(int index, const Transform& world) const {
    number(index, 0) = world.translation.x;
    number(index, 1) = world.translation.y;
    number(index, 2) = world.translation.z;
    number(index, 3) = world.rotation.x;
    number(index, 4) = world.rotation.y;
    number(index, 5) = world.rotation.z;
    number(index, 6) = world.rotation.w;
  }
};

inline glm::vec3 hip_centre(const Mapping& /*mapping*/, const FrameView& world) {
  const auto [left, right] = world.rows().hip_joints();
  return (world[left].translation + world[right].translation) / 2.0F;
}

class Frames {
 public:
  /// Room for rows of kBlockFrames frames each, not set.
  class Block {
   public:
    Block() = default;
    explicit Block(std::size_t rows);
    [[nodiscard]] float* data() const { return first_; }

   private:
    std::unique_ptr<float[]> room_;
    float* first_ = nullptr;
  };

  Frames() = default;
  /// The poses are not set. `rows` outlives them.
  Frames(const Rows& rows, int count);
  /// A single frame.
  Frames(const Rows& rows, const Pose& world);

  [[nodiscard]] int size() const { return count_; }
  [[nodiscard]] const Rows& rows() const { return *rows_; }
  [[nodiscard]] FrameView operator[](int frame) const { return at(frame); }
  [[nodiscard]] Frame operator[](int frame) { return at(frame); }
  [[nodiscard]] FrameView front() const { return at(0); }
  [[nodiscard]] FrameView back() const { return at(count_ - 1); }
  /// Kernels work on whole blocks, so the spare frames of the last must hold some pose.
  void fill_spare();
  /// Adds frames that are not set. `before` is a whole number of blocks.
  void widen(int before, int after);
  /// Keeps `frames`, which start with a block.
  void crop(const Span& frames);

  class Iterator {
   public:
    Iterator(const Frames& frames, int frame) : frames_(&frames), frame_(frame) {}
    FrameView operator*() const { return (*frames_)[frame_]; }
    void operator++() { ++frame_; }
    bool operator==(const Iterator&) const = default;

   private:
    const Frames* frames_;
    int frame_;
  };
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, count_}; }

 private:
  [[nodiscard]] Frame at(std::size_t frame) const {
    float* block = first_ + (frame / kBlockFrames * rows_->size() * kRowNumbers * kBlockFrames);
    return {*rows_, block + (frame % kBlockFrames), kBlockFrames};
  }

  const Rows* rows_ = nullptr;
  int count_ = 0;
  Block blocks_;
  float* first_ = nullptr;
};

}  // namespace understudy
