#pragma once
#include <functional>
#include <string>
#include <vector>

#include "rig/body_tree.h"
#include "rig/face/face_data.h"
#include "rig/shape/body_shape.h"
#include "understudy/rig.h"

namespace understudy {

/// "Model space" is the asset's space turned so that the body stands along +Y and faces +Z.
/// All retargeting is done there.
struct RigData {
  Skeleton skeleton;
  Mapping mapping;
  BodyTree tree;
  std::vector<bool> bystanders;  ///< Per node, whether it is another character's.
  /// The joints that carry some of the body's skin without being a part of the body. Those beside
  /// it are followers too; for those above the hips, see with_skin_on_hips.
  std::vector<Follower> loose_skin;
  RigSpec spec;
  FaceData face;
  std::vector<std::string> notes;

  glm::quat to_model{1.0F, 0.0F, 0.0F, 0.0F};
  float size = 1.0F;        ///< See body_size; in the asset's metres.
  float true_scale = 1.0F;  ///< True metres per metre of the asset; 1 unless the file's unit lies.

  PoseOrigin origin = PoseOrigin::Node;
  /// Whether the rest is one that somebody modelled, and not a frame of motion.
  bool is_modelled = false;
  /// Whether the legs stay bent in `aligned`, as a beast-man's or a goblin's do.
  bool has_own_stance = false;
  Pose reference;  ///< World pose in model space: the body standing on its floor.
  Pose aligned;    ///< The same with the limbs in the shared T-pose.
  /// Per node, the centre of the skin that it moves in `reference`; its own position if it has
  /// none.
  std::vector<glm::vec3> skin_centres;
  BodyShape shape;

  [[nodiscard]] static const RigData& of(const Rig& rig) { return *rig.data_; }
  [[nodiscard]] static Rig changed(Rig rig, const std::function<void(RigData&)>& change);
  [[nodiscard]] static Rig with_note(Rig rig, const std::string& note);

  /// Whether `node` rests far enough below the hips to carry the travel as a root.
  [[nodiscard]] bool is_near_floor(int node) const;
  /// The world pose of a clip's frame in model space.
  [[nodiscard]] Pose model_pose(const Clip& clip, int frame) const;
  /// How far `node` has turned from the aligned pose.
  template <typename World>
  [[nodiscard]] glm::quat delta_of(const World& world, int node) const {
    return world[node].rotation * glm::conjugate(aligned[node].rotation);
  }
};

}  // namespace understudy
