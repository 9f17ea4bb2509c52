// What the user asks of the arms: spacing, offsets, and hands pulled to the source's place.
#pragma once
#include "retarget/pairing.h"
#include "rig/anatomy.h"

namespace understudy {

/// A target arm and the source arm that drives it.
struct ArmPair {
  Limb target;
  Limb source;
};

/// The arms that are whole in both rigs and paired with their own kind; the left comes first.
std::vector<ArmPair> pair_arms(const Setup& setup, const Pairing& pairing);

/// True metres to the body's left, up and forward, as an offset in stage space.
glm::vec3 body_offset(const RigData& rig, const Pose& world, const glm::vec3& metres);

void space_arms(const Setup& setup, std::span<const ArmPair> arms, Motion& motion);
void pull_hands(const Setup& setup, std::span<const ArmPair> arms, Motion& motion);

}  // namespace understudy
