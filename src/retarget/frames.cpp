#include "retarget/frames.h"

#include "rig/anatomy.h"

namespace understudy {
namespace {

std::size_t blocks_for(int frames) { return (frames + kBlockFrames - 1) / kBlockFrames; }

}  // namespace

Rows::Rows(const RigData& rig, const std::vector<bool>& wanted)
    : rows_(wanted.size() + 1, kNoRow), hips_(rig.mapping.node(Slot::Hips)) {
  std::vector<int> rows_before;
  for (const int node : rig.tree.order()) {
    rows_before.push_back(size());
    if (!wanted[node]) continue;
    rows_[node + 1] = size();
    nodes_.push_back(node);
  }
  rows_before.push_back(size());
  for (const int node : nodes_) {
    const std::span<const int> branch = rig.tree.branch(node);
    ends_.push_back(rows_before[branch.data() + branch.size() - rig.tree.order().data()]);
  }
  const Chain* left = find_chain(rig.mapping, ChainRole::Leg, Side::Left);
  const Chain* right = find_chain(rig.mapping, ChainRole::Leg, Side::Right);
  hip_joints_ = {hips_, hips_};
  if (left != nullptr && right != nullptr) hip_joints_ = {left->joints[0], right->joints[0]};
}

void Frame::rotate(int node, const glm::quat& rotation) const {
  const int first = rows().of(node);
  const glm::vec3 pivot = row(first).translation;
  const glm::quat unit = glm::normalize(rotation);
  for (int index = first; index < rows().branch_end(first); ++index) {
    set_row(index, rotated_about(row(index), pivot, unit));
  }
}

void Frame::orient(int node, const glm::quat& rotation) const {
  rotate(node, rotation * glm::conjugate((*this)[node].rotation));
}

void Frame::shift(int node, const glm::vec3& offset) const {
  const int first = rows().of(node);
  for (int index = first; index < rows().branch_end(first); ++index) {
    for (int axis = 0; axis < 3; ++axis) number(index, axis) += offset[axis];
  }
}

void Frame::copy(FrameView other, const Transform& move) const {
  const glm::mat3 rotation = glm::mat3_cast(move.rotation);
  for (int index = 0; index < rows().size(); ++index) {
    const Transform was = other.row(index);
    set_row(index, {move.translation + rotation * was.translation, move.rotation * was.rotation});
  }
}

// Aligned by hand: glibc cannot reuse a freed aligned block, so a long batch would keep growing.
Frames::Block::Block(std::size_t rows) {
  constexpr std::size_t kCacheLine = 64;
  const std::size_t bytes = rows * kRowNumbers * kBlockFrames * sizeof(float);
  std::size_t room = bytes + kCacheLine;
  room_ = std::make_unique_for_overwrite<float[]>(room / sizeof(float));
  void* start = room_.get();
  first_ = static_cast<float*>(std::align(kCacheLine, bytes, start, room));
}

Frames::Frames(const Rows& rows, int count)
    : rows_(&rows),
      count_(count),
      blocks_(blocks_for(count) * rows.size()),
      first_(blocks_.data()) {}

Frames::Frames(const Rows& rows, const Pose& world) : Frames(rows, 1) {
  for (const int node : rows.nodes()) at(0).set(node, world[node]);
  fill_spare();
}

void Frames::widen(int before, int after) {
  Frames wider(*rows_, before + count_ + after);
  std::copy_n(first_, blocks_for(count_) * rows_->size() * kRowNumbers * kBlockFrames,
              wider[before].data());
  *this = std::move(wider);
}

void Frames::crop(const Span& frames) {
  first_ = at(frames.first).data();
  count_ = frames.size();
}

void Frames::fill_spare() {
  for (int frame = count_; frame % kBlockFrames != 0; ++frame) at(frame).copy(back());
}

}  // namespace understudy
