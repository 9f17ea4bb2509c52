// The goals of the feet in one pose, going by the past alone.

#include "retarget/goals/foot_lock.h"
#include "retarget/goals/two_bone.h"
#include "retarget/live/memory.h"
#include "retarget/scene/gait.h"
#include "retarget/scene/scene.h"

namespace understudy {

namespace {

/// Seconds in which a foot that has come down settles onto the floor, in which one that has left
/// it is let go, and in which it follows the game's ground.
constexpr float kSettleLag = 0.035F;
constexpr float kReleaseLag = 0.06F;
constexpr float kGroundLag = 0.05F;
/// In leg lengths. A foot that would be held further from where the source leads it slips.
constexpr float kMostOffset = 0.3F;

class LiveFoot {
 public:
  LiveFoot(LiveMemory& memory, std::size_t foot, float seconds)
      : memory_(memory),
        setup_(memory.plan->setup),
        pair_(memory.plan->solver.feet[foot]),
        leader_(setup_, pair_, memory.scene, memory.scale),
        held_(memory.feet[foot]),
        goal_(memory.foot_goals[foot]),
        seconds_(seconds) {
    if (memory.fresh) std::tie(held_, goal_) = std::pair<HeldFoot, FootGoal>();
    if (setup_.settings.plant.weight == 0.0F) return;
    hold_.heel = memory.footfalls.heel_held(pair_.source);
    hold_.ball = memory.footfalls.ball_held(pair_.source);
    if (!pair_.target->has_heel) hold_ = {false, hold_.any()};
  }

  void plan(FrameView from, const Frame& to) {
    const FootLead lead = leader_.lead(from, to, setup_.source.shape.floor, glm::vec2(0.0F));
    FootPose pose = lead.pose;
    pose.ankle.y += lead.rise;
    lay_flat(pose);
    if (pair_.target->toes != kNoNode) lay_toes_flat(pose);
    hold_still(pose);
    follow_ground(pose);
    goal_.held = hold_.any() ? 1.0F : goal_.held * (1.0F - share(kReleaseLag));
    goal_.flat = hold_.flat() ? 1.0F : goal_.flat * (1.0F - share(kReleaseLag));
    if (goal_.held < 1e-3F) goal_.held = 0.0F;
    if (goal_.flat < 1e-3F) goal_.flat = 0.0F;
    goal_.carried = lead.carried * (1.0F - goal_.held);
    goal_.floor = lead.floor + held_.ground;
    held_.hold = hold_;
    leader_.finish(pose, hold_.heel && !hold_.ball ? 0.0F : 1.0F, to, goal_);
    const glm::quat rotation = to[goal_.pivot.node].rotation;
    held_.asked = {goal_.position - (rotation * goal_.pivot.offset), rotation};
  }

 private:
  [[nodiscard]] float share(float lag) const {
    return memory_.fresh ? 1.0F : easing(seconds_, lag);
  }

  void lay_flat(FootPose& pose) {
    glm::vec2 wanted(0.0F);
    if (hold_.flat()) {
      const glm::vec2 angles = leader_.pitch_and_heading(pose.rotation);
      if (!held_.hold.flat()) held_.heading = angles.y + held_.tilt.y;
      wanted = flattening(angles.x, unwrap_angle(held_.heading - angles.y, 0.0F));
      held_.tilt.y = wanted.y;
    }
    held_.tilt = glm::mix(held_.tilt, wanted, share(kSettleLag));
    if (glm::length(held_.tilt) < 1e-6F) held_.tilt = glm::vec2(0.0F);
    leader_.tilt(pose, held_.tilt);
  }

  void lay_toes_flat(FootPose& pose) {
    if (!held_.hold.ball) held_.toe_heading = leader_.toe_heading(pose);
    const glm::vec3 wanted =
        hold_.ball ? leader_.toe_flattening(pose, held_.toe_heading) : glm::vec3(0.0F);
    held_.toe_turn = glm::mix(held_.toe_turn, wanted, share(hold_.ball ? kSettleLag : kReleaseLag));
    if (glm::length(held_.toe_turn) < 1e-6F) held_.toe_turn = glm::vec3(0.0F);
    pose.toe_rotation = from_rotation_vector(held_.toe_turn) * pose.toe_rotation;
  }

  /// Hips that are wide for their legs swing a foot further as the body turns.
  [[nodiscard]] float most_offset() const {
    const auto width = [](const RigData& rig, const Foot& foot) {
      return 2.0F * std::abs(rig.aligned[foot.bones.front()].translation.x -
                             rig.aligned[rig.mapping.node(Slot::Hips)].translation.x);
    };
    const float theirs = width(setup_.source, setup_.source.shape.feet[pair_.source]);
    return (kMostOffset * setup_.target.size) +
           std::abs(width(setup_.target, *pair_.target) - (memory_.scale * theirs));
  }

  void hold_still(FootPose& pose) {
    const glm::vec3 was = held_.offset;
    // With no delay, a point is found to be down by a step in which it already stood.
    const Hold& before = memory_.plan->delay == 0 && !memory_.fresh ? hold_ : held_.hold;
    if (before.any() && hold_.any()) {
      const glm::vec3 pivot =
          leader_.pivot(pose.rotation, pivots_on_heel(before, hold_) ? 0.0F : 1.0F);
      const glm::vec3 belt = memory_.scene.scale * memory_.footfalls.belt() * seconds_;
      // A point that was free may not have been where it was asked to be. It lands where it was.
      const bool lands = (hold_.heel && !held_.hold.heel) || (hold_.ball && !held_.hold.ball);
      const glm::vec3 astray =
          lands ? held_.shown.at(pivot) - held_.asked.at(pivot) : glm::vec3(0.0F);
      const glm::vec3 offset =
          horizontal(was + belt + astray - (pose.at(pivot) - held_.led.at(pivot)));
      const float most = most_offset();
      held_.offset = offset * (most / std::max(glm::length(offset), most));
      if (seconds_ > 0.0F) held_.velocity = horizontal(held_.offset - was) / seconds_;
    } else {
      let_go();
    }
    if (hold_.any()) {
      const float sole = pose.ankle.y - pair_.sole.clearance(pose.rotation);
      held_.offset.y = glm::mix(was.y, setup_.target.shape.floor - sole, share(kSettleLag));
    }
    held_.led = pose;
    pose.ankle += setup_.settings.plant.weight * held_.offset;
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

  void follow_ground(FootPose& pose) {
    float height = 0.0F;
    if (memory_.ground != nullptr) {
      height = memory_.ground->height_at(glm::conjugate(setup_.target.to_model) *
                                         pose.at(pair_.sole.ball));
    }
    if (!std::isfinite(height)) height = held_.ground;
    held_.ground = glm::mix(held_.ground, height, share(kGroundLag));
    pose.ankle.y += held_.ground;
  }

  LiveMemory& memory_;
  Setup setup_;
  const FootPair& pair_;
  FootLeader leader_;
  HeldFoot& held_;
  FootGoal& goal_;
  float seconds_;
  Hold hold_;
};

}  // namespace

void observe_feet(LiveMemory& memory, const Frame& source, float seconds) {
  const RigData& rig = memory.plan->setup.source;
  for (std::size_t foot = 0; foot < memory.soles.size(); ++foot)
    memory.soles[foot] = read_sole(rig, rig.shape.feet[foot], source);
  const int hips = source.rows().hips();
  memory.footfalls.observe(memory.soles, source[hips].translation, seconds, memory.fresh);
  source.shift(hips, -memory.footfalls.level() * kUp);
}

void remember_feet(LiveMemory& memory, FrameView to) {
  for (std::size_t foot = 0; foot < memory.feet.size(); ++foot) {
    const Transform ankle = to[memory.foot_goals[foot].pivot.node];
    memory.feet[foot].shown = {ankle.translation, ankle.rotation};
  }
}

float plan_live_feet(LiveMemory& memory, float seconds, FrameView from, const Frame& to) {
  const SolverPlan& plan = memory.plan->solver;
  if (plan.feet.empty()) return -INFINITY;
  for (std::size_t foot = 0; foot < plan.feet.size(); ++foot)
    LiveFoot(memory, foot, seconds).plan(from, to);
  // The body stands on the lowest foot's ground, and the other legs bend to theirs.
  const float lowest = std::ranges::min(memory.feet, {}, &HeldFoot::ground).ground;
  to.shift(to.rows().hips(), lowest * kUp);
  for (std::size_t foot = 0; foot < plan.feet.size(); ++foot) {
    const std::optional<Limb>& leg = plan.feet[foot].leg;
    const float higher = memory.feet[foot].ground - lowest;
    if (leg && higher > 0.0F)
      reach_for(plan.setup.target, *leg, to[leg->end].translation + (higher * kUp), to);
  }
  return plan.setup.target.shape.floor + lowest +
         (memory.scene.scale.y * floor_under(plan.setup.source, from));
}

}  // namespace understudy
