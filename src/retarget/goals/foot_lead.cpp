#include "retarget/goals/foot_lead.h"

#include "retarget/goals/controls.h"
#include "retarget/goals/foot_lock.h"

namespace understudy {

namespace {

/// In leg lengths. Below the first a foot's height goes by its sole, since feet differ in size more
/// than legs do, and above the second it goes with the hips.
constexpr float kNearSupport = 0.05F;
constexpr float kFarFromSupport = 0.3F;

/// A foot on a leg that cannot bend keeps this share of its roll, or it would trip.
constexpr float kStiffLegRoll = 0.2F;

constexpr float kMostToeBend = 60.0F * kDegree;

/// The leg's hip joint, from the middle of the hips.
glm::vec3 stance_of(const RigData& rig, const Foot& foot, FrameView world) {
  return world[foot.bones.front()].translation - hip_centre(rig.mapping, world);
}

/// What stands for a foot: its ankle, or the middle of its sole, which moves least as it rolls.
glm::vec3 place_of(const Foot& foot, bool by_sole, const auto& world) {
  return by_sole ? (foot.heel.in(world) + foot.ball.in(world)) / 2.0F
                 : world[foot.ankle()].translation;
}

}  // namespace

FootLeader::FootLeader(const Setup& setup, const FootPair& pair, const SceneMap& scene, float scale)
    : setup_(setup),
      pair_(pair),
      ours_(*pair.target),
      theirs_(setup.source.shape.feet[pair.source]),
      scene_(scene),
      scale_(scale) {
  if (!ours_.has_heel || !theirs_.has_heel) return;
  // A foot that is large for its leg rolls less, or it would lever the knee up at every step.
  const float ratio = scale * glm::length(pair.source_sole.ball) / glm::length(pair.sole.ball);
  roll_kept_ = ours_.bends ? std::clamp(std::pow(1.2F * ratio, 0.7F), 0.5F, 1.0F) : kStiffLegRoll;
}

FootPose FootLeader::pose_in(FrameView world) const {
  if (!ours_.has_ankle) return {ours_.ball.in(world)};
  const Transform ankle = world[ours_.ankle()];
  return {ankle.translation, ankle.rotation, world[ours_.tip.node].rotation};
}

FootLead FootLeader::lead(FrameView from, FrameView to, float their_floor,
                          const glm::vec2& supports) const {
  const float support = supports.x;
  const float size = setup_.source.size;
  FootLead lead{.pose = pose_in(to), .floor = -INFINITY, .carried = 1.0F};
  FootPose& pose = lead.pose;
  if (roll_kept_ < 1.0F) {
    pose.rotation = tempered(pose.rotation, ours_.ankle());
    pose.toe_rotation = tempered(pose.toe_rotation, ours_.tip.node);
  }
  const glm::vec3 plain = pose.ankle;
  const glm::vec3 asked =
      horizontal(body_offset(setup_.target, to, setup_.settings.foot_offset[pair_.chain->side]));
  pose.ankle += asked;
  if (!std::isfinite(support) && scene_.is_fixed) return lead;
  // An animal's legs are jointed too differently for the source's position to suit them.
  if (setup_.both_bipeds() || scene_.is_fixed) pose.ankle = scaled_position(from, to) + asked;
  if (!std::isfinite(support)) return lead;

  const float height =
      above_floor(place_of(theirs_, !theirs_.has_ankle, from).y - their_floor -
                      pair_.source_sole.clearance(from[theirs_.ankle()].rotation) - support,
                  size);
  lead.carried =
      smoothstep(kNearSupport * size, kFarFromSupport * size, height + support - supports.y);
  // In the air a leg goes by its own length, and not by the scenery.
  if (scene_.is_fixed) pose.ankle = glm::mix(pose.ankle, plain + asked, lead.carried);
  lead.rise = (1.0F - lead.carried) *
              (on_target(support + height) + pair_.sole.clearance(pose.rotation) - pose.ankle.y);
  lead.floor = on_target(support + std::min(height, 0.0F));
  return lead;
}

/// The source's scaled position, moved outward by the difference in hip width and stance.
glm::vec3 FootLeader::scaled_position(FrameView from, FrameView to) const {
  const auto& [source, target, settings] = setup_;
  const bool by_sole = !ours_.has_ankle || !theirs_.has_ankle;
  const glm::vec3 hips = hip_centre(source.mapping, from);
  glm::vec3 build = stance_of(target, ours_, to) - (scale_ * stance_of(source, theirs_, from));
  if (source.has_own_stance || target.has_own_stance || ours_.bones.size() != 3 ||
      theirs_.bones.size() != 3) {
    const auto leg = [](const RigData& rig, const Foot& foot, bool sole) {
      return place_of(foot, sole, rig.aligned) - rig.aligned[foot.bones.front()].translation;
    };
    // It goes with the foot, as a hock does.
    build += source.delta_of(from, theirs_.ankle()) *
             (leg(target, ours_, !ours_.has_ankle) - (scale_ * leg(source, theirs_, by_sole)));
  }
  const glm::vec3 step = scene_.scale * (place_of(theirs_, by_sole, from) - hips);
  glm::vec3 offset = step + build;
  if (settings.stride != 1.0F || settings.stance != 1.0F) {
    const auto [left_hip, right_hip] = to.rows().hip_joints();
    const glm::vec3 left = horizontal(unit_or(offset_between(to, right_hip, left_hip), kLeft));
    const glm::vec3 unstretched = (step / settings.stride) + build;
    offset += left * glm::dot((unstretched * settings.stance) - offset, left);
  }
  return scene_(hips) + offset;
}

glm::quat FootLeader::tempered(const glm::quat& rotation, int node) const {
  const glm::quat delta = rotation * glm::conjugate(setup_.target.aligned[node].rotation);
  // It fades as the foot turns over, and so gently that a flip is little faster for it.
  const float upright = smoothstep(-1.0F, 0.7F, (delta * kUp).y);
  const float pitch = (delta * kForward).y;
  return glm::angleAxis(setup_.settings.plant.weight * (roll_kept_ - 1.0F) * pitch * upright,
                        delta * -kLeft) *
         rotation;
}

glm::vec2 FootLeader::pitch_and_heading(const glm::quat& rotation) const {
  const glm::vec3 along = rotation * pair_.sole.along;
  return {std::atan2(along.y, glm::length(horizontal(along))), std::atan2(along.x, along.z)};
}

void FootLeader::tilt(FootPose& pose, const glm::vec2& pitch_and_heading) const {
  if (pitch_and_heading == glm::vec2(0.0F)) return;
  const glm::vec2 angles = setup_.settings.plant.weight * pitch_and_heading;
  const glm::vec3 right = unit_or(glm::cross(pose.rotation * pair_.sole.along, kUp), kLeft);
  const glm::quat rotation = glm::angleAxis(angles.y, kUp) * glm::angleAxis(angles.x, right);
  pose.rotation = rotation * pose.rotation;
  pose.toe_rotation = rotation * pose.toe_rotation;
}

float FootLeader::toe_heading(const FootPose& pose) const {
  // Their side stays level however far they are bent.
  const glm::vec3 left =
      pose.toe_rotation * (glm::conjugate(setup_.target.aligned[ours_.toes].rotation) * kLeft);
  return std::atan2(-left.z, left.x);
}

glm::vec3 FootLeader::toe_flattening(const FootPose& pose, float heading) const {
  const float own = toe_heading(pose);
  const glm::quat flat =
      glm::angleAxis(own + flattening(0.0F, unwrap_angle(heading - own, 0.0F)).y, kUp) *
      setup_.target.aligned[ours_.toes].rotation;
  const glm::vec3 turn = to_rotation_vector(flat * glm::conjugate(pose.toe_rotation));
  const float angle = glm::length(turn);
  // Toes that are further from flat than they can bend lie on their backs or their sides.
  const float upright = 1.0F - smoothstep(kMostToeBend, 1.6F * kMostToeBend, angle);
  return unit_or(turn, kLeft) *
         (setup_.settings.plant.weight * upright * std::min(angle, kMostToeBend));
}

glm::vec3 FootLeader::pivot(const glm::quat& rotation, float onward) const {
  const SoleShape& sole = pair_.sole;
  if (!sole.is_rigid) return glm::mix(sole.heel, sole.ball, onward);
  return glm::conjugate(rotation) * underside(setup_.target, *sole.skin, {.rotation = rotation});
}

void FootLeader::finish(FootPose pose, float onward, const Frame& to, FootGoal& goal) const {
  const Side side = pair_.chain->side;
  pose.ankle.y += setup_.settings.foot_offset[side].y / setup_.target.true_scale;
  goal.floor += setup_.settings.foot_offset[side].y / setup_.target.true_scale;
  if (const float weight = setup_.settings.foot_ik[side]; weight < 1.0F) {
    const FootPose plain = pose_in(to);
    pose = {glm::mix(plain.ankle, pose.ankle, weight),
            glm::slerp(plain.rotation, pose.rotation, weight),
            glm::slerp(plain.toe_rotation, pose.toe_rotation, weight)};
  }
  if (!ours_.has_ankle) {
    goal.pivot = ours_.ball;
    goal.position = pose.ankle;
    return;
  }
  goal.pivot = {ours_.ankle(), pivot(pose.rotation, onward)};
  goal.position = pose.at(goal.pivot.offset);
  to.orient(ours_.ankle(), pose.rotation);
  if (ours_.toes != kNoNode) to.orient(ours_.toes, pose.toe_rotation);
}

}  // namespace understudy
