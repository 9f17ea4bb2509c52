#include "retarget/solver/short_legs.h"

#include <algorithm>

namespace understudy {

namespace {

/// The sine of the furthest that a stiff leg leans to stay over its spot.
constexpr float kMostLean = 0.8F;
/// A foot on a leg that cannot bend is kept this much flatter, or it would trip.
constexpr float kFlatness = 0.8F;
constexpr float kMostWaddle = 12.0F * kDegree;

/// 1 where the source's leg hangs down from the hip, and 0 where it sticks out, as in sitting.
float standing_share(const ShortLegPair& pair, FrameView source) {
  const glm::vec3 leg = offset_between(source, pair.source->bones.front(), pair.source->ankle());
  return pair.weight * smoothstep(0.3F, 0.6F, -unit_or(leg, kUp).y);
}

void aim_leg(const Setup& setup, const ShortLegPair& pair, const SceneMap& scene, FrameView source,
             const Frame& target) {
  const ShortLeg& ours = *pair.target;
  const Foot& theirs = *pair.source;
  const int hip = setup.target.mapping.chains[ours.chain].joints.front();
  const int last = ours.sole.node;
  // The middle of a sole moves least while the foot rolls from heel to ball.
  const auto their_step = [&](const auto& world) {
    return ((theirs.heel.in(world) + theirs.ball.in(world)) / 2.0F) -
           world[theirs.bones.front()].translation;
  };
  const glm::vec3 apart = ours.sole.in(setup.target.aligned) -
                          setup.target.aligned[hip].translation -
                          (scene.scale * their_step(setup.source.aligned));
  const float heading = twist_angle(setup.source.delta_of(source, theirs.ankle()), kUp);
  glm::vec3 goal =
      (scene.scale * their_step(source)) + (glm::angleAxis(heading, kUp) * horizontal(apart));

  const float share = standing_share(pair, source);
  if (ours.has_ankle) {
    const glm::quat flat = glm::angleAxis(heading, kUp) * setup.target.aligned[last].rotation;
    target.orient(last, glm::slerp(target[last].rotation, flat, kFlatness * share));
  }
  const glm::vec3 end = ours.has_ankle ? target[last].translation : ours.sole.in(target);
  const glm::vec3 leg = end - target[hip].translation;
  const float length = glm::length(leg);
  goal = horizontal(goal - (ours.sole.in(target)-end));
  if (glm::length(goal) > kMostLean * length) goal = kMostLean * length * glm::normalize(goal);
  goal.y = -std::sqrt(std::max((length * length) - glm::dot(goal, goal), 0.0F));
  const glm::quat foot = target[last].rotation;
  target.rotate(hip, arc(leg, glm::mix(leg, goal, share)));
  if (ours.has_ankle) target.orient(last, foot);
}

/// How far the sole is above its floor.
float height_of(const RigData& rig, const Foot& foot, FrameView world) {
  return std::min(foot.heel.in(world).y, foot.ball.in(world).y - foot.ball_height) -
         rig.shape.floor;
}

float height_of(const RigData& rig, const ShortLeg& leg, FrameView world) {
  float lowest = INFINITY;
  for (const BodyPoint& point : leg.rim) lowest = std::min(lowest, point.in(world).y);
  return lowest - rig.shape.floor;
}

/// Rocks the pelvis, which is the only way to lift a leg that does not bend. The legs and the trunk
/// keep their directions.
void waddle(const Setup& setup, std::span<const ShortLegPair> legs, const SceneMap& scene,
            float share, FrameView source, const Frame& target) {
  const RigData& rig = setup.target;
  const auto lacking = [&](const ShortLegPair& pair) {
    return (scene.scale.y * height_of(setup.source, *pair.source, source)) -
           height_of(rig, *pair.target, target);
  };
  std::array kept{rig.mapping.chains[legs[0].target->chain].joints.front(),
                  rig.mapping.chains[legs[1].target->chain].joints.front(),
                  rig.mapping.node(Slot::Spine)};
  const glm::vec3 across = offset_between(target, kept[1], kept[0]);
  const float wanted =
      (lacking(legs[0]) - lacking(legs[1])) / std::max(glm::length(across), 0.01F * rig.size);
  const glm::quat rock = glm::angleAxis(share * kMostWaddle * std::tanh(wanted / kMostWaddle),
                                        unit_or(glm::cross(across, kUp), kForward));
  const glm::vec3 centre = hip_centre(rig.mapping, target);
  target.rotate(target.rows().hips(), rock);
  for (const int joint : kept) {
    if (joint != kNoNode) target.rotate(joint, glm::conjugate(rock));
  }
  target.shift(target.rows().hips(), centre - hip_centre(rig.mapping, target));
}

}  // namespace

void stand_on_short_legs(const Setup& setup, std::span<const ShortLegPair> legs,
                         const SceneMap& scene, FrameView source, const Frame& target) {
  float standing = 0.0F;
  for (const ShortLegPair& pair : legs) {
    aim_leg(setup, pair, scene, source, target);
    standing = std::max(standing, standing_share(pair, source));
  }
  if (legs.size() == 2) waddle(setup, legs, scene, standing, source, target);
  level_short_legs(setup, legs, scene, source, target);
}

void level_short_legs(const Setup& setup, std::span<const ShortLegPair> legs, const SceneMap& scene,
                      FrameView source, const Frame& target) {
  float theirs = INFINITY;
  float ours = INFINITY;
  float standing = 0.0F;
  for (const ShortLegPair& pair : legs) {
    theirs = std::min(theirs, height_of(setup.source, *pair.source, source));
    ours = std::min(ours, height_of(setup.target, *pair.target, target));
    standing = std::max(standing, standing_share(pair, source));
  }
  if (standing > 0.0F)
    target.shift(target.rows().hips(), standing * ((scene.scale.y * theirs) - ours) * kUp);
}

}  // namespace understudy
