// The frames of one block, as the lanes of a kernel see them.
#if defined(UNDERSTUDY_POSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_POSES_INL_H
#undef UNDERSTUDY_POSES_INL_H
#else
#define UNDERSTUDY_POSES_INL_H
#endif

#include "math/simd/geometry-inl.h"
#include "retarget/frames.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

static_assert(kMostLanes == kBlockFrames || kMostLanes == 1);

/// A frame and those after it, by row.
class Poses {
 public:
  HWY_INLINE Poses(FrameView frame) : rows_(&frame.rows()), first_(frame.data()) {}

  [[nodiscard]] HWY_INLINE const Rows& rows() const { return *rows_; }

  [[nodiscard]] HWY_INLINE Vec translation(int row) const { return load_vec(number(row, 0)); }
  [[nodiscard]] HWY_INLINE Quat rotation(int row) const { return load_quat(number(row, 3)); }
  HWY_INLINE void set_translation(int row, const Vec& value) const { store(value, number(row, 0)); }
  HWY_INLINE void set_rotation(int row, const Quat& rotation) const {
    store(rotation, number(row, 3));
  }

  [[nodiscard]] HWY_INLINE Vec position_of(int node) const { return translation(rows_->of(node)); }
  [[nodiscard]] HWY_INLINE Quat rotation_of(int node) const { return rotation(rows_->of(node)); }
  [[nodiscard]] HWY_INLINE Vec position_of(const BodyPoint& point) const {
    return position_of(point.node) + rotation_of(point.node) * Vec(point.offset);
  }
  [[nodiscard]] HWY_INLINE Vec offset(int from, int to) const {
    return position_of(to) - position_of(from);
  }
  [[nodiscard]] HWY_INLINE Quat delta_of(const RigData& rig, int node) const {
    return rotation_of(node) * Quat(glm::conjugate(rig.aligned[node].rotation));
  }
  [[nodiscard]] HWY_INLINE Vec hip_centre() const {
    return (position_of(rows_->hip_joints()[0]) + position_of(rows_->hip_joints()[1])) * 0.5F;
  }

  HWY_INLINE void rotate_row(int row, const Vec& pivot, const Quat& delta) const {
    set_translation(row, pivot + delta * (translation(row) - pivot));
    set_rotation(row, delta * rotation(row));
  }
  /// Rotates the branch at `node` about that node.
  void rotate(int node, const Quat& by) const {
    const int first = rows_->of(node);
    const Vec pivot = translation(first);
    const Quat unit = normalize(by);
    for (int row = first; row < rows_->branch_end(first); ++row) rotate_row(row, pivot, unit);
  }
  HWY_INLINE void orient(int node, const Quat& to) const {
    rotate(node, to * conjugate(rotation_of(node)));
  }
  HWY_INLINE void shift(int node, const Vec& offset) const {
    const int first = rows_->of(node);
    const int end = rows_->branch_end(first);
    for (int row = first; row < end; ++row) set_translation(row, translation(row) + offset);
  }
  HWY_INLINE void raise(int node, Real rise) const {
    const int first = rows_->of(node);
    const int end = rows_->branch_end(first);
    for (int row = first; row < end; ++row) store(load(number(row, 1)) + rise, number(row, 1));
  }

 private:
  [[nodiscard]] HWY_INLINE float* number(std::ptrdiff_t row, int index) const {
    assert(row != kNoRow);
    return first_ + (((row * kRowNumbers) + index) * kMostLanes);
  }

  const Rows* rows_;
  float* first_;
};

/// The frame after the last block that `frames` touch.
HWY_INLINE int block_end(int last_frame) {
  return ((last_frame / kBlockFrames) + 1) * kBlockFrames;
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
