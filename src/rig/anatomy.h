// Measures of a mapped body in a world pose.
#pragma once
#include <optional>
#include <vector>

#include "understudy/mapping.h"

namespace understudy {

/// An arm or leg of a biped that has all three of its joints.
struct Limb {
  bool is_leg = false;
  Side side = Side::Left;
  int upper = kNoNode;
  int lower = kNoNode;
  int end = kNoNode;
};

std::optional<Limb> find_arm(const Mapping& mapping, Side side);
std::optional<Limb> find_leg(const Mapping& mapping, Side side);
std::vector<Limb> find_limbs(const Mapping& mapping);

/// The first chain with that role on that side, or null.
const Chain* find_chain(const Mapping& mapping, ChainRole role, Side side = Side::Centre);

/// A biped's ankle, or the last joint of an animal's leg.
int foot_of(const Mapping& mapping, const Chain& leg);
/// The joint or end node that shows where a biped's foot points, or kNoNode.
int toe_of(const Mapping& mapping, Side side);

template <typename World>
glm::vec3 offset_between(const World& world, int from, int to) {
  return world[to].translation - world[from].translation;
}

/// How far the knee or elbow is bent, in radians.
float bend_of(const Limb& limb, const Pose& world);

/// The midpoint of the hip joints, since pelvis joints sit at any height; without legs, the hips.
glm::vec3 hip_centre(const Mapping& mapping, const Pose& world);
/// The midpoint of the feet; none without both hind legs.
std::optional<glm::vec3> feet_centre(const Mapping& mapping, const Pose& world);
/// Along the bones from hip to foot, the mean of both sides; 0 without legs.
float leg_length(const Mapping& mapping, const Pose& world);
/// From the hip centre to the head, or as far as the spine goes; 0 without a spine.
float torso_length(const Mapping& mapping, const Pose& world);
/// The leg length, or what a human with this torso would have: the yardstick for tolerances.
float body_size(const Mapping& mapping, const Pose& world);

/// Unit vectors, or none where the rig lacks the joints that would show them.
std::optional<glm::vec3> body_up(const Mapping& mapping, const Pose& world);
std::optional<glm::vec3> body_left(const Mapping& mapping, const Pose& world);

/// The largest angle between a limb bone and the mirror image of its twin.
float asymmetry(const Mapping& mapping, const Pose& world);
/// Whether the legs hang from the body as in standing, and are not folded into a heap.
bool stands(const Mapping& mapping, const Pose& world);

/// Whether the chain is a biped's arm or leg that starts with its top joint, and lacks another.
bool is_short_limb(const Mapping& mapping, const Chain& chain);

/// Whether the chain is a leg that can be stood on.
inline bool is_leg(const Chain& chain) {
  return (chain.role == ChainRole::Leg || chain.role == ChainRole::Foreleg) &&
         chain.joints.size() >= 3;
}

}  // namespace understudy
