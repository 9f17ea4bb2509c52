#include "retarget/fixes/hand_poses.h"

#include "base/slots.h"
#include "retarget/face/hinges.h"

namespace understudy {
namespace {

/// Degrees of curl at each joint, from the knuckle out.
using Curl = std::array<float, kFingerJointCount>;
/// Where each bone points, from the wrist out: along the hand, out of the palm, and to the thumb's
/// side. Rigs differ too much in how their thumbs rest for angles to serve.
using ThumbAims = std::array<std::array<float, 3>, kFingerJointCount>;

struct HandShape {
  ThumbAims thumb;
  Curl index;
  Curl others;
};

constexpr ThumbAims kFlatThumb{{{0.74F, 0.2F, 0.64F}, {0.82F, 0.1F, 0.56F}, {0.82F, 0.05F, 0.56F}}};
constexpr ThumbAims kLooseThumb{{{0.68F, 0.42F, 0.6F}, {0.82F, 0.48F, 0.3F}, {0.85F, 0.5F, 0.1F}}};
constexpr ThumbAims kClosedThumb{
    {{0.62F, 0.62F, 0.48F}, {0.76F, 0.55F, -0.35F}, {0.4F, 0.05F, -0.9F}}};
constexpr ThumbAims kRoundThumb{
    {{0.52F, 0.72F, 0.46F}, {0.72F, 0.66F, -0.2F}, {0.9F, 0.2F, -0.38F}}};

/// In the order of HandPose, after Source.
constexpr std::array<HandShape, 5> kHandShapes{{
    {kFlatThumb, {0, 0, 0}, {0, 0, 0}},
    {kLooseThumb, {15, 22, 12}, {22, 30, 16}},
    {kClosedThumb, {82, 98, 62}, {86, 98, 62}},
    {kRoundThumb, {48, 62, 38}, {56, 66, 40}},
    {kClosedThumb, {4, 4, 2}, {84, 96, 60}},
}};

}  // namespace

void pose_hand(const RigData& rig, Side side, HandPose pose, std::span<const float> weights,
               std::span<Track> tracks) {
  const auto blend_in = [&](int node, const glm::quat& turn) {
    const glm::quat local = Hinged(rig, node, kNoNode).local(turn);
    std::vector<glm::quat>& rotations = tracks[node].rotations;
    rotations.resize(weights.size(), rig.skeleton.nodes[node].rest.rotation);
    for (std::size_t frame = 0; frame < weights.size(); ++frame) {
      if (weights[frame] > 0.0F)
        rotations[frame] = glm::slerp(rotations[frame], local, weights[frame]);
    }
  };
  const auto node_of = [&](int finger, int joint) {
    return joint < kFingerJointCount ? rig.mapping.node(finger_slot(side, finger, joint)) : kNoNode;
  };
  const HandShape& shape = kHandShapes[static_cast<int>(pose) - 1];
  // In the aligned pose the palm faces down, and the thumb is in front.
  const glm::vec3 along = side == Side::Left ? kLeft : -kLeft;

  glm::vec3 bone = glm::normalize(along + kForward);
  glm::quat carried = kIdentity;
  for (int joint = 0; joint < kFingerJointCount; ++joint) {
    const int node = node_of(0, joint);
    if (node == kNoNode) continue;
    if (const int next = node_of(0, joint + 1); next != kNoNode)
      bone = unit_or(rig.aligned[next].translation - rig.aligned[node].translation, bone);
    const auto [out, down, aside] = shape.thumb[joint];
    const glm::vec3 aim = (out * along) - (down * kUp) + (aside * kForward);
    const glm::quat turn = arc(bone, glm::conjugate(carried) * aim);
    blend_in(node, turn);
    carried *= turn;
  }

  for (int finger = 1; finger < kFingerCount; ++finger) {
    const Curl& curl = finger == 1 ? shape.index : shape.others;
    for (int joint = 0; joint < kFingerJointCount; ++joint) {
      if (const int node = node_of(finger, joint); node != kNoNode)
        blend_in(node, glm::angleAxis(curl[joint] * kDegree, glm::cross(kUp, along)));
    }
  }
}

}  // namespace understudy
