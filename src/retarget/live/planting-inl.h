// Plants the feet of one pose, going by the past alone.
#if defined(UNDERSTUDY_PLANTING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_PLANTING_INL_H
#undef UNDERSTUDY_PLANTING_INL_H
#else
#define UNDERSTUDY_PLANTING_INL_H
#endif

#include "retarget/kernels/foot-inl.h"
#include "retarget/live/memory.h"
#include "retarget/solver/chain_ik.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

static_assert(kLanes == 1);

/// Seconds in which a foot that has come down settles onto the floor.
inline constexpr float kSettleLag = 0.035F;

/// Updates the contacts from the newest pose, and moves that pose onto the rig's floor.
inline void observe_feet(LiveMemory& memory, const Poses& source, float seconds) {
  const RigData& rig = memory.plan->setup.source;
  for (std::size_t foot = 0; foot < memory.soles.size(); ++foot) {
    const SoleReading sole(rig, rig.shape.feet[foot], source);
    memory.soles[foot] = {plain(sole.heel), plain(sole.ball), any(sole.upright), plain(sole.lean)};
  }
  const int hips = source.rows().hips();
  memory.footfalls.observe(memory.soles, plain(source.position_of(hips)), seconds, memory.fresh);
  source.raise(hips, -memory.footfalls.level());
}

class LiveFoot {
 public:
  LiveFoot(LiveMemory& memory, std::size_t foot, float seconds)
      : setup_(memory.plan->setup),
        pair_(memory.plan->feet[foot]),
        steps_(setup_, pair_, memory.scene, memory.scale),
        held_(memory.feet[foot]),
        seconds_(seconds),
        settling_(memory.fresh ? 1.0F : easing(seconds, kSettleLag)),
        weight_(setup_.settings.plant.weight),
        contact_{
            weight_ > 0.0F && pair_.target->has_heel && memory.footfalls.heel_held(pair_.source),
            weight_ > 0.0F && memory.footfalls.ball_held(pair_.source)} {
    if (memory.fresh) held_ = {};
  }

  /// Sets the foot's goal. Returns how far it is above the floor.
  float plan(const Poses& source, const Poses& target) {
    const FootLead lead = steps_.lead(source, target, setup_.source.shape.floor, true);
    FootPose pose = lead.pose;
    pose.ankle = raised(pose.ankle, lead.rise);
    if (pair_.target->has_heel) lay_flat(pose);
    hold_still(pose);
    const bool planted = contact_.any();
    const Real floor = planted ? setup_.target.shape.floor : lead.floor;
    if (pair_.target->toes != kNoNode) steps_.bend_toes(pose, steps_.toe_bend(pose, floor));
    const float room = plain(steps_.room_under(pose, floor));
    pose.ankle = raised(pose.ankle, weight_ * std::max(-room, 0.0F));
    steps_.blend_with_fk(pose, target);
    held_.contact = contact_;
    held_.goal = {plain(pose.ankle), plain(pose.rotation)};
    held_.toe_goal = plain(pose.toe_rotation);
    return std::max(room, 0.0F);
  }

 private:
  void lay_flat(FootPose& pose) {
    glm::vec2 wanted(0.0F);
    if (contact_.flat()) {
      const float heading = plain(steps_.heading_of(pose.rotation));
      if (!held_.contact.flat()) held_.heading = heading + held_.tilt.y;
      wanted = flattening(plain(steps_.pitch_of(pose.rotation)),
                          unwrap_angle(held_.heading - heading, 0.0F));
      held_.tilt.y = wanted.y;
    }
    held_.tilt = glm::mix(held_.tilt, wanted, settling_);
    steps_.tilt(pose, held_.tilt.x, held_.tilt.y);
  }

  void hold_still(FootPose& pose) {
    const glm::vec3 heel = plain(pose.ankle + pose.rotation * Vec(pair_.points.heel));
    const glm::vec3 ball = plain(pose.ankle + pose.rotation * Vec(pair_.points.ball));
    const glm::vec3 was = held_.offset;
    if (const Pivot pivot = pivot_between(held_.contact, contact_); pivot != Pivot::None) {
      const glm::vec3 offset = understudy::horizontal(
          was - (pivot == Pivot::Ball ? ball - held_.ball : heel - held_.heel));
      const float most = kMostCreep * setup_.target.size;
      held_.offset = offset * (most / std::max(glm::length(offset), most));
      if (seconds_ > 0.0F) held_.velocity = understudy::horizontal(held_.offset - was) / seconds_;
    } else {
      let_go();
    }
    if (contact_.any()) {
      const float height = plain(pose.ankle.y - clearance(pair_.points, pose.rotation));
      held_.offset.y = glm::mix(was.y, setup_.target.shape.floor - height, settling_);
    }
    held_.heel = heel;
    held_.ball = ball;
    pose.ankle = pose.ankle + weight_ * held_.offset;
  }

  /// A critically damped spring, which has all but arrived after the blend time.
  void let_go() {
    const float stiffness = 6.0F / std::max(setup_.settings.plant.blend_seconds, 1e-3F);
    const float left = std::exp(-stiffness * seconds_);
    const glm::vec3 push = (held_.velocity + stiffness * held_.offset) * seconds_;
    held_.offset = (held_.offset + push) * left;
    held_.velocity = (held_.velocity - stiffness * push) * left;
    // Left to decay, they would end as subnormal numbers, which are slow.
    if (glm::length(held_.offset) < 1e-9F) held_.offset = held_.velocity = glm::vec3(0.0F);
  }

  Setup setup_;
  const FootPair& pair_;
  FootSteps steps_;
  HeldFoot& held_;
  float seconds_;
  float settling_;
  float weight_;
  FootContact contact_;
};

inline void lock_feet(LiveMemory& memory, float seconds, const Poses& source, const Frame& frame) {
  const LivePlan& plan = *memory.plan;
  const RigData& rig = plan.setup.target;
  const Poses target = frame;
  // The hips go where the knees keep their bend, but no higher than the feet can be reached from.
  const float asked = plan.settings.hips.offset.y / rig.true_scale;
  glm::vec2 rise(0.0F, 0.2F);
  float most = INFINITY;
  for (std::size_t foot = 0; foot < plan.feet.size(); ++foot) {
    const float room = LiveFoot(memory, foot, seconds).plan(source, target);
    const HeldFoot& held = memory.feet[foot];
    if (plan.feet[foot].chain->role != ChainRole::Leg) continue;
    const LegSpan leg(*plan.feet[foot].target, target, held.goal.translation);
    const bool planted = held.contact.any();
    if (planted)
      rise += plain(leg.sensitivity()) * glm::vec2(plain(leg.rise_for(leg.reach)) + asked, 1.0F);
    // A foot that is about to land limits the rise too, so that the hips are down in time.
    most = std::min(most, plain(leg.most_rise()) + (planted ? 0.0F : room));
  }
  const float eased_rise =
      glm::mix(memory.hips_rise, rise.x / rise.y, memory.fresh ? 1.0F : easing(seconds, 0.06F));
  memory.hips_rise = std::max(std::min(eased_rise, most),
                              (-plan.settings.plant.max_drop * rig.size) - std::max(asked, 0.0F));
  target.raise(target.rows().hips(), memory.hips_rise);

  for (std::size_t foot = 0; foot < plan.feet.size(); ++foot) {
    const FootPair& pair = plan.feet[foot];
    const HeldFoot& held = memory.feet[foot];
    FootPose goal{held.goal.translation, held.goal.rotation, held.toe_goal};
    if (pair.leg) {
      goal.ankle = LimbPose(rig, *pair.leg, target).softened(goal.ankle);
    } else {
      reach_with_chain(pair.target->bones, plan.habits[foot], frame, held.goal.translation);
    }
    pose_foot(rig, pair, target, goal);
  }
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
