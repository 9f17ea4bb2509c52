// Turns world poses back into local ones, with the twist spread on the way. This is the plan, in
// rows; kernels/bake-inl.h carries it out. The stored rows come first, and then the late ones.
#pragma once
#include "retarget/plan/layout.h"
#include "retarget/plan/transfer.h"
#include "retarget/plan/twist.h"

namespace understudy {

struct Bake {
  struct Late {
    int row = kNoRow;
    Seat seat;
  };

  struct Roll {
    int row = kNoRow;
    float fraction = 0.0F;
    /// Rolled by `a`, the node's rotation is the segment's times `cos(a/2) * at_rest + sin(a/2) *
    /// half_rotated`.
    glm::quat at_rest = kIdentity;
    glm::quat half_rotated = kIdentity;
    std::vector<int> carried;  ///< The rows that go along.
  };

  struct Output {
    int node = kNoNode;
    int row = kNoRow;
    int parent = kNoRow;
    glm::vec3 unscale{1.0F};  ///< Undoes the parent's scale.
    bool mirrors = false;
    bool moves = false;
  };

  Bake(const Setup& setup, const Pairing& pairing, const Layout& layout, const Rows& stored);

  int row_count = 0;
  std::vector<Late> late;
  Twist twist;
  float twist_weight;
  std::vector<std::vector<Roll>> rolls;  ///< Per segment of the twist.
  std::vector<Output> outputs;
  std::vector<DirectJoint> direct;
  Pose still;  ///< The local pose, for all that the outputs and direct joints leave.
  /// Per node, what is keyed even if it never leaves the file's rest pose.
  std::vector<bool> keeps_rotation;
  std::vector<bool> keeps_translation;
};

}  // namespace understudy
