// The steps of a foot's plan that look at one frame only. Offline and live both take them.
#if defined(UNDERSTUDY_FOOT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_FOOT_INL_H
#undef UNDERSTUDY_FOOT_INL_H
#else
#define UNDERSTUDY_FOOT_INL_H
#endif

#include "retarget/kernels/floor-inl.h"
#include "retarget/kernels/limb-inl.h"
#include "retarget/kernels/transfer-inl.h"
#include "retarget/plan/limb_pairs.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// How far above the floor the ankle is when the foot just touches it.
inline Real clearance(const FootPoints& points, const Quat& rotation) {
  // Up, along the ankle's axes.
  const Vec up = conjugate(rotation) * Vec(kUp);
  if (!points.rim.empty()) {
    Real deepest = -INFINITY;
    for (const glm::vec3& point : points.rim) deepest = max(deepest, -dot(up, point));
    return deepest;
  }
  // On its instep or its side, a foot is thicker under the ball than on its sole.
  const Real off_sole = max(smoothstep(0.0F, 0.6F, -dot(up, points.unalign * kUp)),
                            smoothstep(0.6F, 0.95F, abs(dot(up, points.unalign * kLeft))));
  const Real under_ball =
      mix(points.ball_height, std::max(points.ball_height, 0.8F * points.ankle_radius), off_sole);
  return max(max(-dot(up, points.heel), under_ball - dot(up, points.ball)), points.ankle_radius);
}

struct FootPose {
  Vec ankle;
  Quat rotation;
  Quat toe_rotation;
};

/// A foot's goal from the source, before foot locking.
struct FootLead {
  FootPose pose;
  Real rise;   ///< What its height still lacks for the sole to be as near the floor.
  Real floor;  ///< The height under which the sole may not go.
};

class FootSteps {
 public:
  FootSteps(const Setup& setup, const FootPair& pair, const SceneMap& scene, float scale)
      : setup_(setup),
        pair_(pair),
        ours_(*pair.target),
        theirs_(setup.source.shape.feet[pair.source]),
        scene_(scene),
        scale_(scale),
        weight_(setup.settings.plant.weight) {
    if (!ours_.has_heel || !theirs_.has_heel) return;
    const float ratio =
        scale * glm::length(pair.source_points.ball) / glm::length(pair.points.ball);
    roll_kept_ = std::clamp(std::pow(1.2F * ratio, 0.7F), 0.5F, 1.0F);
  }

  [[nodiscard]] HWY_INLINE FootPose pose_in(const Poses& world) const {
    return {world.position_of(ours_.ankle()), world.rotation_of(ours_.ankle()),
            world.rotation_of(ours_.tip.node)};
  }

  [[nodiscard]] HWY_INLINE Real on_target(Real source_height) const {
    return setup_.target.shape.floor + (scene_.scale.y * source_height);
  }

  /// `their_floor` is the height that the source's sole stands at, if it stands on any.
  [[nodiscard]] FootLead lead(const Poses& from, const Poses& to, float their_floor,
                              bool on_ground) const {
    FootPose pose = pose_in(to);
    if (roll_kept_ < 1.0F) {
      pose.rotation = tempered(pose.rotation, ours_.ankle());
      pose.toe_rotation = tempered(pose.toe_rotation, ours_.tip.node);
    }
    Real height = from.position_of(theirs_.ankle()).y - their_floor -
                  clearance(pair_.source_points, from.rotation_of(theirs_.ankle()));
    if (on_ground) height = above_floor(height, setup_.source.size);
    Real rise = 0.0F;
    // An animal's legs are jointed too differently for the source's position to suit them.
    if (ours_.has_heel && theirs_.has_heel) {
      pose.ankle = scaled_position(from, to);
      // Near the floor, heights go by the sole, since feet differ in size more than legs do.
      rise = (1.0F - smoothstep(0.05F, 0.3F, height / setup_.source.size)) *
             (on_target(height) + clearance(pair_.points, pose.rotation) - pose.ankle.y);
    }
    const glm::vec3& offset = setup_.settings.foot_offset[pair_.chain->side];
    pose.ankle = pose.ankle + horizontal(body_offset(setup_.target, to, offset));
    return {pose, rise, on_target(min(height, 0.0F))};
  }

  /// How steeply the sole rises from heel to ball.
  [[nodiscard]] HWY_INLINE Real pitch_of(const Quat& rotation) const {
    const Vec along = rotation * Vec(pair_.points.along);
    return atan2(along.y, length(horizontal(along)));
  }

  [[nodiscard]] HWY_INLINE Real heading_of(const Quat& rotation) const {
    const Vec along = rotation * Vec(pair_.points.along);
    return atan2(along.x, along.z);
  }

  void tilt(FootPose& pose, Real pitch, Real heading) const {
    const Vec right = cross(pose.rotation * Vec(pair_.points.along), kUp);
    const Quat rotation =
        angle_axis(weight_ * heading, kUp) * angle_axis(weight_ * pitch, unit_or(right, kLeft));
    pose.rotation = rotation * pose.rotation;
    pose.toe_rotation = rotation * pose.toe_rotation;
  }

  /// The least bend that keeps the tip of the toes out of the floor.
  [[nodiscard]] Real toe_bend(const FootPose& pose, Real floor) const {
    constexpr float kMostToeBend = 65.0F * kDegree;
    const Vec axis = toe_axis(pose);
    const Vec bone = toe_bone(pose);
    const Real ball = pose.ankle.y + (pose.rotation * Vec(pair_.points.ball)).y;
    const Real room = max(ball - floor, pair_.points.ball_height);
    const Real flat = reject(bone, axis).y;
    const Real steep = cross(axis, bone).y;
    const Real swing = sqrt((flat * flat) + (steep * steep));
    const Mask digs = (bone.y < -room) & (swing > 0.3F * length(bone));
    if (!any(digs)) return 0.0F;
    const Real highest = atan2(steep, flat);
    const Real spread = (kPi / 2.0F) - asin(clamp((flat - room - bone.y) / swing, -1.0F, 1.0F));
    // A foot that lies on its instep points its toes instead.
    const Mask points = (highest < 0.0F) & (highest > -0.8F * kPi);
    const Real lifted = select(highest < 0.0F, highest + (2.0F * kPi), highest) - spread;
    const Real bend = clamp(select(points, highest + spread, lifted), -kMostToeBend, kMostToeBend);
    return select(digs, bend, 0.0F);
  }

  HWY_INLINE void bend_toes(FootPose& pose, Real bend) const {
    pose.toe_rotation = angle_axis(weight_ * bend, toe_axis(pose)) * pose.toe_rotation;
  }

  /// How far the foot could go down before some part of it meets the floor.
  [[nodiscard]] Real room_under(const FootPose& pose, Real floor) const {
    Real needed = clearance(pair_.points, pose.rotation);
    if (ours_.toes != kNoNode) {
      needed = max(needed, -(pose.rotation * Vec(pair_.points.ball) + toe_bone(pose)).y);
    }
    return pose.ankle.y - floor - needed;
  }

  void blend_with_fk(FootPose& pose, const Poses& world) const {
    const Side side = pair_.chain->side;
    const float weight = setup_.settings.foot_ik[side];
    pose.ankle = raised(pose.ankle, setup_.settings.foot_offset[side].y / setup_.target.true_scale);
    if (weight == 1.0F) return;
    const FootPose fk = pose_in(world);
    pose = {mix(fk.ankle, pose.ankle, weight), slerp(fk.rotation, pose.rotation, weight),
            slerp(fk.toe_rotation, pose.toe_rotation, weight)};
  }

 private:
  /// The leg's hip joint, from the middle of the hips.
  static HWY_INLINE Vec stance_of(const Foot& foot, const Poses& world) {
    return world.position_of(foot.bones[0]) - world.hip_centre();
  }

  /// The source's scaled position, moved outward by the difference in hip width and stance.
  [[nodiscard]] Vec scaled_position(const Poses& from, const Poses& to) const {
    const Settings& settings = setup_.settings;
    const Vec hips = from.hip_centre();
    Vec build = stance_of(ours_, to) - stance_of(theirs_, from) * scale_;
    if (setup_.source.has_own_stance || setup_.target.has_own_stance) {
      const glm::vec3 apart =
          offset_between(setup_.target.aligned, ours_.bones[0], ours_.ankle()) -
          (scale_ * offset_between(setup_.source.aligned, theirs_.bones[0], theirs_.ankle()));
      // It goes with the foot, as a hock does.
      build = build + from.delta_of(setup_.source, theirs_.ankle()) * Vec(apart);
    }
    const Vec step = Vec(scene_.scale) * (from.position_of(theirs_.ankle()) - hips);
    Vec offset = step + build;
    if (settings.stride != 1.0F || settings.stance != 1.0F) {
      const std::array<int, 2>& joints = to.rows().hip_joints();
      const Vec left =
          horizontal(unit_or(to.position_of(joints[0]) - to.position_of(joints[1]), kLeft));
      const Vec unstretched = step * (1.0F / settings.stride) + build;
      offset = offset + left * dot(unstretched * settings.stance - offset, left);
    }
    return scene_position(scene_, hips) + offset;
  }

  /// A foot that is large for its leg rolls less, or it would lever the knee up at every step.
  [[nodiscard]] Quat tempered(const Quat& rotation, int node) const {
    const Quat delta = rotation * Quat(glm::conjugate(setup_.target.aligned[node].rotation));
    const Real back = (roll_kept_ - 1.0F) * asin(clamp((delta * Vec(kForward)).y, -1.0F, 1.0F)) *
                      smoothstep(-0.6F, 0.3F, (delta * Vec(kUp)).y);
    return angle_axis(weight_ * back, delta * Vec(-kLeft)) * rotation;
  }

  /// From the ball to the tip of the toes.
  [[nodiscard]] HWY_INLINE Vec toe_bone(const FootPose& pose) const {
    return pose.toe_rotation * Vec(ours_.tip.offset);
  }

  /// The axis about which the toes bend upward.
  [[nodiscard]] HWY_INLINE Vec toe_axis(const FootPose& pose) const {
    return pose.toe_rotation *
           Vec(glm::conjugate(setup_.target.aligned[ours_.toes].rotation) * -kLeft);
  }

  Setup setup_;
  const FootPair& pair_;
  const Foot& ours_;
  const Foot& theirs_;
  const SceneMap& scene_;
  float scale_;
  float weight_;
  float roll_kept_ = 1.0F;
};

/// A leg before it is solved.
struct LegSpan {
  HWY_INLINE LegSpan(const Foot& foot, const Poses& world, const Vec& goal)
      : to_hip(world.position_of(foot.bones.front()) - goal),
        reach(length(world.position_of(foot.ankle()) - world.position_of(foot.bones.front()))),
        span(0.0F) {
    for (std::size_t i = 1; i < foot.bones.size(); ++i) {
      span = span + length(world.position_of(foot.bones[i]) - world.position_of(foot.bones[i - 1]));
    }
    // An animal's leg opens only part of the way, or its joints would snap.
    easy = max(reach, foot.has_heel ? kEasyReach * span : mix(reach, span, 0.4F));
  }

  /// How far the hip must rise to be `distance` from the goal; less for a leg that is not upright.
  [[nodiscard]] HWY_INLINE Real rise_for(Real distance) const {
    const Real aside = (to_hip.x * to_hip.x) + (to_hip.z * to_hip.z);
    return sqrt(max((distance * distance) - aside, 0.09F * distance * distance)) - to_hip.y;
  }
  [[nodiscard]] HWY_INLINE Real standing() const {
    return smoothstep(0.25F, 0.55F, to_hip.y / span);
  }
  /// How far the hip may rise with the goal still in easy reach.
  [[nodiscard]] HWY_INLINE Real most_rise() const {
    return rise_for(easy) + ((1.0F - standing()) * span);
  }
  /// The straighter a knee, the more its angle changes with the height of the hip.
  [[nodiscard]] HWY_INLINE Real sensitivity() const {
    return standing() / (1.06F - (reach * reach / (span * span)));
  }

  Vec to_hip;
  Real reach;
  Real span;
  Real easy;
};

/// Bends a biped's leg to `goal`, and sets the foot's rotation. An animal's leg is bent beforehand.
inline void pose_foot(const RigData& rig, const FootPair& pair, const Poses& world,
                      const FootPose& goal) {
  if (pair.leg) {
    const LimbRotations rotations = solve_two_bone(LimbPose(rig, *pair.leg, world), goal.ankle);
    world.rotate(pair.leg->lower, rotations.lower);
    world.rotate(pair.leg->upper, rotations.upper);
  }
  world.orient(pair.target->ankle(), goal.rotation);
  if (pair.target->toes != kNoNode) world.orient(pair.target->toes, goal.toe_rotation);
}

#ifndef UNDERSTUDY_ONE_LANE
HWY_INLINE FootPose load(const FootPath& path, int at) {
  return {load(path.ankles, at), load(path.rotations, at), load(path.toe_rotations, at)};
}

HWY_INLINE void store(const FootPose& pose, FootPath& path, int at) {
  store(pose.ankle, path.ankles, at);
  store(pose.rotation, path.rotations, at);
  store(pose.toe_rotation, path.toe_rotations, at);
}
#endif

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
