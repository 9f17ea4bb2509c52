// Forward kinematics: rotates every driven joint as its source joints rotate, and moves the hips.
// This is the plan, in rows; kernels/transfer-inl.h carries it out.
#pragma once
#include "retarget/plan/pairing.h"

namespace understudy {

/// How a rig's own world poses come from its local ones.
struct Posing {
  struct Step {
    int node = kNoNode;
    int row = kNoRow;
    int parent = kNoRow;
    Transform rest;
  };

  /// For `wanted` and their ancestors.
  Posing(const RigData& rig, std::vector<bool> wanted);

  Rows rows;
  std::vector<Step> steps;  ///< Parents first.
  glm::quat to_model;
};

/// Where an undriven node sits on its parent, with the parent's scale and mirrors worked in.
struct Seat {
  int parent = kNoRow;  ///< With none, the rest is in world space.
  glm::vec3 offset{0.0F};
  glm::quat rotation = kIdentity;

  Seat() = default;
  Seat(const RigData& rig, const Pose& rest, int node, int parent_row);
};

struct Transfer {
  /// One source joint's part in a rotation. Rows here are the source's.
  struct Term {
    int row = kNoRow;
    float weight = 1.0F;
    glm::quat factor = kIdentity;  ///< See drive_factor.
    /// Joints that translate or bend inside a limb make it point elsewhere than its rotation says.
    /// So a limb bone is turned on, from `bone` along the joint's axes, to the joint in this row.
    int bone_end = kNoRow;
    glm::vec3 bone{0.0F};
  };

  /// For a node that goes by its source's parent, and not by the world.
  struct Across {
    int their_parent = kNoRow;
    int their_joint = kNoRow;
    glm::quat our_unalign = kIdentity;
    glm::quat their_unalign = kIdentity;
    glm::vec3 their_offset{0.0F};  ///< From the parent to the joint, in the aligned pose.
    bool rotates = false;
    TranslationMode translation = TranslationMode::None;
  };

  struct Root {
    int source = kNoRow;
    glm::vec3 their_translation{0.0F};
    glm::quat their_unalign = kIdentity;
    Transform aligned;
    bool may_tip = false;
  };

  /// One per target row.
  struct Step {
    Seat seat;
    std::vector<Term> terms;
    float weight = 1.0F;
    std::optional<Across> across;
    std::optional<Root> root;
    std::optional<Stretch> stretch;  ///< With the source's rows for its joints.
  };

  /// Works out the target's `wanted` nodes and their parents, and the source's `also` as well.
  Transfer(const Setup& setup, const Pairing& pairing, const Pose& rest, std::vector<bool> wanted,
           std::vector<bool> also);

  Rows rows;
  Posing source;
  std::vector<Step> steps;
  glm::quat hips_unalign;
  glm::vec3 hips_offset;  ///< The user's, in the target's lengths.
  float absolute_scale;   ///< From the source's lengths to the same true length of the target.
};

}  // namespace understudy
