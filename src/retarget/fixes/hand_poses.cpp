#include "base/slots.h"
#include "retarget/face/hinges.h"
#include "retarget/fixes/fixer.h"

namespace understudy {
namespace {

/// Degrees of curl at each joint, from the knuckle out.
using Curl = std::array<float, kFingerJointCount>;

struct HandShape {
  Curl thumb;
  Curl index;
  Curl others;
};

/// In the order of HandPose, after Source.
constexpr std::array<HandShape, 5> kHandShapes{{
    {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}},
    {{8, 12, 10}, {15, 22, 12}, {22, 30, 16}},
    {{28, 40, 50}, {82, 98, 62}, {86, 98, 62}},
    {{24, 24, 32}, {48, 62, 38}, {56, 66, 40}},
    {{28, 40, 50}, {4, 4, 2}, {84, 96, 60}},
}};

}  // namespace

void pose_hand(const RigData& rig, Side side, HandPose pose, std::span<const float> weights,
               std::span<Track> tracks) {
  const HandShape& shape = kHandShapes[static_cast<int>(pose) - 1];
  const float outward = side == Side::Left ? 1.0F : -1.0F;
  for (int finger = 0; finger < kFingerCount; ++finger) {
    const Curl& curl = finger == 0 ? shape.thumb : finger == 1 ? shape.index : shape.others;
    for (int joint = 0; joint < kFingerJointCount; ++joint) {
      const Hinged hinge(rig, rig.mapping.node(finger_slot(side, finger, joint)), kNoNode);
      if (!hinge) continue;
      // In the T-pose the palm faces down, and the thumb points out and forward. Its base goes
      // under the palm, and its other joints across.
      const glm::vec3 along = glm::normalize(glm::vec3(outward, 0.0F, finger == 0 ? 1.0F : 0.0F));
      const glm::vec3 toward =
          finger == 0 && joint > 0 ? glm::vec3(0.5F * outward, -0.45F, -0.75F) : -kUp;
      const glm::quat local = hinge.local(
          glm::angleAxis(curl[joint] * kDegree, glm::normalize(glm::cross(along, toward))));
      std::vector<glm::quat>& rotations = tracks[hinge.node()].rotations;
      rotations.resize(weights.size(), rig.skeleton.nodes[hinge.node()].rest.rotation);
      for (std::size_t frame = 0; frame < weights.size(); ++frame)
        rotations[frame] = glm::slerp(rotations[frame], local, weights[frame]);
    }
  }
}

}  // namespace understudy
