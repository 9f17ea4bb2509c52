#include "retarget/frames.h"

#include "rig/anatomy.h"

namespace understudy {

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

void Frame::set_row(int index, const Transform& world) const {
  for (int axis = 0; axis < 3; ++axis) number(index, axis) = world.translation[axis];
  number(index, 3) = world.rotation.x;
  number(index, 4) = world.rotation.y;
  number(index, 5) = world.rotation.z;
  number(index, 6) = world.rotation.w;
}

void Frame::turn(int node, const glm::quat& rotation) const {
  const int first = rows().of(node);
  const glm::vec3 pivot = row(first).translation;
  const glm::quat unit = glm::normalize(rotation);
  for (int index = first; index < rows().branch_end(first); ++index) {
    const Transform was = row(index);
    set_row(index, {pivot + unit * (was.translation - pivot), unit * was.rotation});
  }
}

void Frame::orient(int node, const glm::quat& rotation) const {
  turn(node, rotation * glm::conjugate((*this)[node].rotation));
}

void Frame::shift(int node, const glm::vec3& offset) const {
  const int first = rows().of(node);
  for (int index = first; index < rows().branch_end(first); ++index) {
    for (int axis = 0; axis < 3; ++axis) number(index, axis) += offset[axis];
  }
}

void Frame::copy(FrameView other, const Transform& move) const {
  for (const int node : rows().nodes()) set(node, compose(move, other[node]));
}

Frames::Frames(const Rows& rows, int count)
    : rows_(&rows),
      count_(count),
      blocks_(static_cast<std::size_t>((count + kBlockFrames - 1) / kBlockFrames) * rows.size()) {}

Frames::Frames(const Rows& rows, const Pose& world) : Frames(rows, 1) {
  for (const int node : rows.nodes()) at(0).set(node, world[node]);
  fill_spare();
}

void Frames::fill_spare() {
  for (int frame = count_; frame % kBlockFrames != 0; ++frame) at(frame).copy(back());
}

}  // namespace understudy
