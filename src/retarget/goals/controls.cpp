#include "retarget/goals/controls.h"

#include "retarget/goals/two_bone.h"

namespace understudy {

namespace {

struct Shoulders {
  Shoulders(const RigData& rig, const Limb& arm, FrameView world) {
    const auto other = find_arm(rig.mapping, opposite(arm.side));
    const int far = other ? other->upper : arm.upper;
    middle = (world[arm.upper].translation + world[far].translation) / 2.0F;
    span = (glm::length(offset_between(rig.aligned, arm.upper, far)) / 2.0F) +
           glm::length(offset_between(world, arm.upper, arm.lower)) +
           glm::length(offset_between(world, arm.lower, arm.end));
  }

  glm::vec3 middle{0.0F};
  float span = 0.0F;  ///< From there to the wrist of an outstretched arm.
};

glm::vec3 hand_goal(const Setup& setup, const ArmPair& arms, const SceneMap& scene, FrameView from,
                    FrameView to) {
  const glm::vec3 wrist = from[arms.source.end].translation;
  if (setup.settings.hand_space == HandSpace::Scene) return scene(wrist);
  if (setup.settings.hand_space == HandSpace::World)
    return wrist * (setup.source.true_scale / setup.target.true_scale);
  const Shoulders theirs(setup.source, arms.source, from);
  const Shoulders ours(setup.target, arms.target, to);
  return ours.middle +
         (wrist - theirs.middle) * (theirs.span > 0.0F ? ours.span / theirs.span : 0.0F);
}

}  // namespace

glm::vec3 body_offset(const RigData& rig, FrameView world, const glm::vec3& metres) {
  if (metres == glm::vec3(0.0F)) return metres;
  const float heading = twist_angle(rig.delta_of(world, world.rows().hips()), kUp);
  return glm::angleAxis(heading, kUp) * (metres / rig.true_scale);
}

void space_arms(const SolverPlan& plan, const Frame& to) {
  const auto& [source, rig, settings] = plan.setup;
  if (settings.arm_spacing == 0.0F) return;
  const Chain* spine = find_chain(rig.mapping, ChainRole::Spine);
  const int chest = spine != nullptr ? spine->joints.back() : to.rows().hips();
  for (const ArmPair& pair : plan.arms) {
    const Limb& arm = pair.target;
    // Towards the T-pose: most for an arm that hangs, and not at all for one held straight out.
    const glm::vec3 out = rig.delta_of(to, chest) * (arm.side == Side::Left ? kLeft : -kLeft);
    const glm::vec3 axis = glm::cross(unit_or(offset_between(to, arm.upper, arm.lower), out), out);
    to.rotate(arm.upper, from_rotation_vector(axis * (settings.arm_spacing * kDegree)));
  }
}

void bend_under_hips(const SolverPlan& plan, const SceneMap& scene, FrameView from,
                     const Frame& to) {
  const auto& [source, rig, settings] = plan.setup;
  const HipSettings& hips = settings.hips;
  if (hips.offset == glm::vec3(0.0F) && hips.vertical_scale == 1.0F) return;
  const float standing = hip_centre(rig.mapping, rig.aligned).y;
  const float bounce = scene(hip_centre(source.mapping, from)).y - standing;
  const glm::vec3 moved = body_offset(rig, to, hips.offset) +
                          ((bounce - (bounce / std::max(hips.vertical_scale, 0.05F))) * kUp);
  for (const FootPair& pair : plan.feet) {
    if (!pair.leg) continue;
    const glm::vec3 back = moved * settings.foot_ik[pair.chain->side];
    reach_for(rig, *pair.leg, to[pair.leg->end].translation - back, to);
  }
}

void pull_hands(const SolverPlan& plan, const SceneMap& scene, FrameView from, const Frame& to,
                std::vector<Pin>& pins) {
  const Settings& settings = plan.setup.settings;
  for (const ArmPair& pair : plan.arms) {
    const Limb& arm = pair.target;
    const float weight = settings.hand_ik[arm.side];
    const glm::vec3& offset = settings.hand_offset[arm.side];
    if (weight == 0.0F && offset == glm::vec3(0.0F)) continue;
    const glm::vec3 goal =
        glm::mix(to[arm.end].translation, hand_goal(plan.setup, pair, scene, from, to), weight) +
        body_offset(plan.setup.target, to, offset);
    reach_for(plan.setup.target, arm, goal, to);
    if (weight == 0.0F || settings.hand_space == HandSpace::Body) continue;
    const weights::Strength strength = weights::kPlantedHand.times(weight);
    pins.push_back({.point = {arm.end},
                    .other = {kNoNode, to[arm.end].translation},
                    .onto = strength,
                    .along = strength});
  }
}

}  // namespace understudy
