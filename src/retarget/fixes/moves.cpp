#include "retarget/fixes/moves.h"

#include "retarget/goals/controls.h"
#include "retarget/goals/two_bone.h"

namespace understudy {
namespace {

/// Swings the elbow or knee about the line through the limb's ends.
void swivel(const Limb& limb, const glm::vec3& offset, const Frame& pose) {
  // A limb that is nearly straight would spin at the least push. These are sines of its upper
  // bone's angle to that line.
  constexpr float kStraight = 0.02F;
  constexpr float kBent = 0.15F;
  const glm::vec3 axis = unit_or(offset_between(pose, limb.upper, limb.end), kUp);
  const glm::vec3 out = offset_between(pose, limb.upper, limb.lower);
  const glm::quat end = pose[limb.end].rotation;
  const float bend = glm::length(reject(unit_or(out, axis), axis));
  const float angle = smoothstep(kStraight, kBent, bend) * signed_angle(out, out + offset, axis);
  pose.rotate(limb.upper, glm::angleAxis(angle, axis));
  pose.orient(limb.end, end);
}

/// Bends the back and the neck, each joint by its share. The head goes on facing as it does.
void lean_head(const RigData& rig, int head, const glm::vec3& offset, const Frame& pose) {
  constexpr int kRounds = 6;  // Each leaves about a third of the way.
  struct Bone {
    int node;
    glm::vec3 place;
    glm::quat bend = kIdentity;  ///< Of its own, before the joints below it bend.
  };
  std::vector<Bone> bones;  // From the neck down.
  for (int node = rig.tree.parent(head); node != kNoNode && node != pose.rows().hips();
       node = rig.tree.parent(node))
    bones.push_back({node, pose[node].translation});
  const Transform before = pose[head];
  for (int round = 0; round < kRounds; ++round) {
    // Each joint sees the tip and the goal as if the joints below it had not bent.
    glm::vec3 goal = before.translation + offset;
    for (std::size_t at = bones.size(); at-- > 0;) {
      glm::vec3 tip = before.translation;
      for (const Bone& above : std::span(bones).first(at + 1))
        tip = above.place + (above.bend * (tip - above.place));
      Bone& bone = bones[at];
      const glm::quat whole = arc(tip - bone.place, goal - bone.place);
      const float share = 1.0F / static_cast<float>(bones.size());
      bone.bend = glm::normalize((kIdentity * (1.0F - share) + whole * share) * bone.bend);
      goal = bone.place + (glm::conjugate(bone.bend) * (goal - bone.place));
    }
  }
  for (const Bone& bone : bones) pose.rotate(bone.node, bone.bend);
  pose.orient(head, before.rotation);
}

}  // namespace

void move_hand(const RigData& rig, const Limb& arm, const glm::vec3& goal, const Frame& pose) {
  constexpr float kEasyBend = 20.0F * kDegree;
  const glm::quat forearm = pose[arm.lower].rotation;
  reach_for(rig, arm, goal, pose);
  const glm::vec3 turn = to_rotation_vector(pose[arm.lower].rotation * glm::conjugate(forearm));
  const float angle = glm::length(turn);
  // Towards half a turn the axis may flip, so there the wrist gives nothing.
  const float bend =
      kEasyBend * std::tanh(angle / kEasyBend) * (1.0F - smoothstep(0.5F * kPi, kPi, angle));
  if (angle > 0.0F) pose.rotate(arm.end, from_rotation_vector((1.0F - (bend / angle)) * turn));
}

void turn_joint(const RigData& rig, const TimedFix& timed, float weight, const Frame& pose) {
  if (!timed.turns() || timed.stage != TurnStage::Body) return;
  pose.rotate(timed.node,
              from_rotation_vector(rig.delta_of(pose, timed.node) * (weight * timed.turn)));
}

void move_joint(const RigData& rig, const TimedFix& timed, float weight, const Frame& pose) {
  const glm::vec3 offset = weight * body_offset(rig, pose, timed.fix->move);
  if (offset == glm::vec3(0.0F)) return;
  switch (timed.handle) {
    case Handle::Hips:
      pose.shift(timed.node, offset);
      break;
    case Handle::Head:
      lean_head(rig, timed.node, offset, pose);
      break;
    case Handle::Hand:
      move_hand(rig, timed.limb, pose[timed.node].translation + offset, pose);
      break;
    case Handle::Foot:
      reach_for(rig, timed.limb, pose[timed.node].translation + offset, pose);
      break;
    case Handle::Elbow:
    case Handle::Knee:
      swivel(timed.limb, offset, pose);
      break;
    case Handle::None:
      break;
  }
}

}  // namespace understudy
