#include <algorithm>
#include <ranges>

#include "retarget/scene/scene.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"

namespace understudy {
namespace {

bool rotates(const Track& track) {
  return std::ranges::any_of(track.rotations, [&](const glm::quat& rotation) {
    return differ(rotation, track.rotations.front(), kDegree);
  });
}

bool moves(const RigData& rig, const Clip& clip, int node) {
  const Track& track = clip.tracks[node];
  const int parent = rig.skeleton.nodes[node].parent;
  const glm::vec3 to_world = parent == kNoNode ? glm::vec3(1.0F) : rig.reference[parent].scale;
  return rotates(track) || std::ranges::any_of(track.translations, [&](const glm::vec3& position) {
           return glm::length(to_world * (position - track.translations.front())) >
                  0.005F * rig.size;
         });
}

/// The mean rotation of the body's joints from `frame` to the next.
float step_size(const RigData& rig, const Clip& clip, int frame) {
  float sum = 0.0F;
  int count = 0;
  for (const Chain& chain : rig.mapping.chains) {
    if (chain.role == ChainRole::Finger || chain.role == ChainRole::Other) continue;
    for (const int joint : chain.joints) {
      const std::vector<glm::quat>& rotations = clip.tracks[joint].rotations;
      if (!rotations.empty()) sum += angle_between(rotations[frame], rotations[frame + 1]);
      ++count;
    }
  }
  return sum / static_cast<float>(std::max(count, 1));
}

}  // namespace

bool starts_with_calibration(const RigData& rig, const Clip& clip) {
  if (clip.frame_count < 5) return false;
  const float first = step_size(rig, clip, 0);
  if (first <= 6.0F * kDegree) return false;
  const float later = std::max({step_size(rig, clip, 1), step_size(rig, clip, 2)});
  // A hit reaction may start as suddenly, but not from a symmetric stance.
  const Pose pose = rig.model_pose(clip, 0);
  return first > 4.0F * later && stands(rig.mapping, pose) &&
         asymmetry(rig.mapping, pose) < 5.0F * kDegree;
}

bool Rig::is_rest_pose(const Clip& clip) const {
  const RigData& rig = *data_;
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    if (moves(rig, clip, node)) return false;
  }
  const auto changes = [](const Curve& curve) { return std::ranges::max(curve.values) > 0.0F; };
  if (std::ranges::any_of(clip.curves, changes)) return false;

  const Pose pose = rig.model_pose(clip, 0);
  const auto matches = [&](const Pose& other) {
    return std::ranges::all_of(rig.mapping.chains, [&](const Chain& chain) {
      return std::ranges::all_of(chain.joints, [&](int joint) {
        return angle_between(pose[joint].rotation, other[joint].rotation) < 2.0F * kDegree;
      });
    });
  };
  // A reference pose that came from this clip always matches it, so it is not compared.
  if (rig.origin == PoseOrigin::Recovered || rig.origin == PoseOrigin::FirstFrame) return false;
  const Pose rest = rotated(rig.skeleton.to_world(rig.skeleton.rest_pose()), rig.to_model);
  return matches(rig.reference) || (asymmetry(rig.mapping, rest) < kDegree && matches(rest));
}

bool moves_fingers(const RigData& rig, const Clip& clip) {
  return std::ranges::any_of(rig.mapping.chains, [&](const Chain& chain) {
    return chain.role == ChainRole::Finger && std::ranges::any_of(chain.joints, [&](int joint) {
             return rotates(clip.tracks[joint]);
           });
  });
}

std::vector<int> unused_joints(const Setup& setup, const Pairing& pairing, const Clip& clip) {
  const RigData& rig = setup.source;
  std::vector<bool> used(rig.skeleton.nodes.size());
  for (const Drive& drive : pairing.drives) {
    for (const Share& share : drive.shares) used[share.source] = true;
  }
  // Twist and IK joints only repeat what the limbs do.
  for (const TwistJoint& twist : rig.mapping.twists) used[twist.node] = true;
  for (const Follower& follower : rig.mapping.followers) {
    if (follower.snaps) used[follower.node] = true;
  }
  std::vector<int> unused;
  for (int node = rig.skeleton.size() - 1; node >= 0; --node) {
    const int parent = rig.skeleton.nodes[node].parent;
    if (used[node] && parent != kNoNode) used[parent] = true;
    if (!used[node] && moves(rig, clip, node)) unused.push_back(node);
  }
  std::ranges::reverse(unused);
  return unused;
}

}  // namespace understudy
