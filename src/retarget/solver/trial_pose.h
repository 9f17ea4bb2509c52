// The transferred pose of one frame, with corrections on it.
#pragma once
#include <span>

#include "retarget/solver/equations.h"

namespace understudy {

/// What may move to bring a point somewhere.
enum class Reach : std::uint8_t { Limb, WholeBody };

/// Corrections are kept along the axes of the hips, where they change least from frame to frame.
/// Steps are taken along those of the world, where slopes are simplest. A rotation vector is twice
/// the tangent of half its angle, so that large corrections cost ever more.
class TrialPose {
 public:
  TrialPose(const RigData& rig, const Linkage& linkage);

  /// The hips' shift is kept along axes that are turned by `heading` about the vertical.
  void load(FrameView transferred, float heading);
  void correct(std::span<const Block> corrections);

  [[nodiscard]] Transform operator[](int node) const {
    const int link = linkage_->link_of(node);
    if (link != kNoLink && linkage_->links()[link].node == node) return joints_[link].now;
    return carried(node, link);
  }
  /// How far the hips have been moved.
  [[nodiscard]] const glm::vec3& shift() const { return shift_; }
  /// Of a link with a `next`, before and after its correction.
  [[nodiscard]] float transferred_bend(int link) const { return joints_[link].bend; }
  [[nodiscard]] float bend(int link) const;

  /// Adds how fast a point that `node` carries moves along `direction`, in leg lengths.
  void add_slopes(Slopes& slopes, int node, const glm::vec3& point, const glm::vec3& direction,
                  Reach reach) const;

  /// The rotation that the corrections have added to a link's node, as a vector of about its angle.
  [[nodiscard]] glm::vec3 turn_of(int node) const;
  /// Adds how fast that grows along `axis`.
  void add_turn_slopes(Slopes& slopes, int node, const glm::vec3& axis) const;

  /// A change of a block's corrections as a step, and back.
  [[nodiscard]] Block to_step(int block, const Block& change) const;
  [[nodiscard]] Block to_change(int block, const Block& step) const;

  /// `frame` is the one that was loaded.
  void write(const Frame& frame) const;

 private:
  struct Joint {
    Transform was;
    Transform now;
    glm::quat turn = kIdentity;  ///< From the one to the other.
    glm::vec3 hinge{0.0F};       ///< In the transferred pose.
    glm::vec3 hinge_now{0.0F};
    float bend = 0.0F;
  };

  /// Where a block stands: half of its corrections, and the axes of its rotation vector.
  struct Chart {
    Block half{0.0F};
    glm::quat axes = kIdentity;
  };

  [[nodiscard]] Transform carried(int node, int link) const;
  void add_moment(Slopes& slopes, int index, const glm::vec3& moment) const;

  const RigData* rig_;
  const Linkage* linkage_;
  std::optional<FrameView> frame_;
  glm::quat hips_axes_ = kIdentity;
  glm::vec3 shift_{0.0F};
  std::vector<Joint> joints_;
  std::vector<Chart> charts_;
};

}  // namespace understudy
