#include "retarget/goals/foot_path.h"

#include "retarget/goals/foot_lock.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/scene.h"

namespace understudy {

namespace {

/// Seconds to either side over which the height of a free foot, and the pivot, are evened out.
constexpr float kEasingSeconds = 0.08F;
/// Of `plant.blend_seconds`: the fade of a foot's tilt, of its toes, and of how firmly it is held.
constexpr float kToeFade = 0.8F;
constexpr float kTiltFade = 0.5F;
constexpr float kHoldFade = 0.4F;
/// How much faster than in the transferred pose a foot or its toes may turn; a second.
constexpr float kFastestTurn = 400.0F * kDegree;

class FootPlanner {
 public:
  FootPlanner(const Setup& setup, const FootPair& pair, Motion& motion)
      : setup_(setup),
        pair_(pair),
        motion_(motion),
        leader_(setup, pair, motion.scene, motion.scale),
        count_(motion.frame_count()),
        fade_(setup.settings.plant.blend_seconds * motion.per_second()),
        holds_(motion.holds[setup.source.shape.feet[pair.source].chain]),
        poses_(count_),
        goals_(count_) {
    for (Hold& hold : holds_) {
      // A paw or a stump has one point, which is down for the whole stance.
      if (!pair.target->has_heel) hold = {false, hold.any(), hold.on, hold.height, hold.strength};
      if (setup.settings.plant.weight == 0.0F) hold = {};
    }
  }

  std::vector<FootGoal> plan() && {
    follow_source();
    lay_flat();
    spread_turns();
    lay_toes_flat();
    hold_still();
    std::vector<float> onward(count_);
    for (int frame = 0; frame < count_; ++frame)
      onward[frame] = holds_[frame].heel && !holds_[frame].ball ? 0.0F : 1.0F;
    onward = blurred(std::move(onward), kEasingSeconds * motion_.per_second());
    for (int frame = motion_.own.first; frame <= motion_.own.last; ++frame) {
      const Hold& hold = holds_[frame];
      if (hold.heel != hold.ball) onward[frame] = hold.ball ? 1.0F : 0.0F;
      leader_.finish(poses_[frame], onward[frame], motion_.target[frame], goals_[frame]);
    }
    return std::move(goals_);
  }

 private:
  /// Sets `share` of the goals to 1 where `test` is true of the hold, fading on either side.
  std::vector<Span> mark(bool (Hold::*test)() const, float FootGoal::* share) {
    std::vector<float> shares(count_);
    for (int frame = 0; frame < count_; ++frame)
      shares[frame] = (holds_[frame].*test)() ? 1.0F : 0.0F;
    std::vector<Span> spans = runs_of(shares);
    fade_between(shares, spans, kHoldFade * fade_);
    for (int frame = 0; frame < count_; ++frame)
      goals_[frame].*share = std::min(shares[frame], 1.0F);
    return spans;
  }

  void follow_source() {
    const float floor = setup_.source.shape.floor + motion_.ground.lifts[pair_.source];
    const std::vector<glm::vec2> supports = supports_under(holds_, motion_);
    std::vector<float> rises(count_);
    for (int frame = 0; frame < count_; ++frame) {
      const FootLead lead =
          leader_.lead(motion_.source[frame], motion_.target[frame], floor, supports[frame]);
      poses_[frame] = lead.pose;
      rises[frame] = lead.rise;
      goals_[frame].floor = lead.floor;
      goals_[frame].carried = lead.carried;
    }
    rises = blurred(std::move(rises), kEasingSeconds * motion_.per_second());
    for (int frame = 0; frame < count_; ++frame) poses_[frame].ankle.y += rises[frame];
  }

  /// Lets heel and ball both be held, with neither through the floor.
  void lay_flat() {
    if (!pair_.target->has_heel) return;
    std::vector<glm::vec2> angles(count_);
    for (int frame = 0; frame < count_; ++frame) {
      if (!holds_[frame].any()) continue;
      angles[frame] = leader_.pitch_and_heading(poses_[frame].rotation);
      if (frame > 0) angles[frame].y = unwrap_angle(angles[frame].y, angles[frame - 1].y);
    }
    std::vector<glm::vec2> tilts(count_, glm::vec2(0.0F));
    const std::vector<Span> spans = mark(&Hold::flat, &FootGoal::flat);
    for (const Span& span : spans) {
      const glm::vec2 usual = typical(angles, span, motion_);
      const float slope = holds_[span.first].on == Support::Ramp ? usual.x : 0.0F;
      for (int frame = span.first; frame <= span.last; ++frame) {
        tilts[frame] =
            holds_[frame].strength * flattening(angles[frame].x - slope, usual.y - angles[frame].y);
      }
    }
    fade_between(tilts, spans, kTiltFade * fade_);
    for (int frame = 0; frame < count_; ++frame) {
      // The point that is held is the lower one.
      const Hold& hold = holds_[frame];
      float& pitch = tilts[frame].x;
      if (hold.heel != hold.ball && hold.on != Support::Ramp)
        pitch = hold.ball ? std::min(pitch, -angles[frame].x) : std::max(pitch, -angles[frame].x);
      leader_.tilt(poses_[frame], tilts[frame]);
    }
  }

  /// A foot that is down for a frame or two would snap flat.
  void spread_turns() {
    if (!pair_.target->has_ankle) return;
    std::vector<glm::vec3> turns(count_);
    for (int frame = 0; frame < count_; ++frame) {
      const glm::quat plain = motion_.target[frame][pair_.target->ankle()].rotation;
      turns[frame] = to_rotation_vector(poses_[frame].rotation * glm::conjugate(plain));
    }
    std::vector<glm::vec3> spread = turns;
    limit_slew(std::span(spread), kFastestTurn / motion_.per_second());
    for (int frame = 0; frame < count_; ++frame) {
      if (spread[frame] == turns[frame]) continue;
      const glm::quat back =
          from_rotation_vector(spread[frame]) * from_rotation_vector(-turns[frame]);
      poses_[frame].rotation = back * poses_[frame].rotation;
      poses_[frame].toe_rotation = back * poses_[frame].toe_rotation;
    }
  }

  /// They stay as they are while the heel lifts.
  void lay_toes_flat() {
    if (pair_.target->toes == kNoNode) return;
    Flags on_ball(count_);
    std::vector<float> headings(count_);
    for (int frame = 0; frame < count_; ++frame) {
      on_ball[frame] = holds_[frame].ball && holds_[frame].on != Support::Ramp ? 1 : 0;
      if (on_ball[frame] == 0) continue;
      headings[frame] =
          unwrap_angle(leader_.toe_heading(poses_[frame]), headings[std::max(frame - 1, 0)]);
    }
    std::vector<glm::vec3> turns(count_, glm::vec3(0.0F));
    const std::vector<Span> spans = runs_of(on_ball);
    for (const Span& span : spans) {
      const float heading = typical(headings, span, motion_);
      for (int frame = span.first; frame <= span.last; ++frame)
        turns[frame] = holds_[frame].strength * leader_.toe_flattening(poses_[frame], heading);
    }
    fade_between(turns, spans, kToeFade * fade_);
    limit_slew(std::span(turns), kFastestTurn / motion_.per_second());
    for (int frame = 0; frame < count_; ++frame)
      poses_[frame].toe_rotation = from_rotation_vector(turns[frame]) * poses_[frame].toe_rotation;
  }

  /// The foot rolls about whichever point is held, so its path is fixed but for where it starts.
  void take_out_slide(const Span& stance, std::vector<glm::vec3>& offsets,
                      std::vector<glm::vec3>& creeps) const {
    const glm::vec3& step = motion_.ground.step;
    const SoleTrack& theirs = motion_.soles[pair_.source];
    for (int frame = stance.first + 1; frame <= stance.last; ++frame) {
      const bool by_heel = pivots_on_heel(holds_[frame - 1], holds_[frame]);
      const FootPose& before = poses_[frame - 1];
      const FootPose& now = poses_[frame];
      const glm::vec3 pivot = leader_.pivot(now.rotation, by_heel ? 0.0F : 1.0F);
      offsets[frame] =
          offsets[frame - 1] + (motion_.scene.scale * step) - (now.at(pivot) - before.at(pivot));
      const auto point = by_heel ? &SoleSample::heel : &SoleSample::ball;
      creeps[frame] = creeps[frame - 1] + (theirs[frame].*point - theirs[frame - 1].*point - step);
    }
    const glm::vec3 usual_offset = typical(offsets, stance, motion_);
    const glm::vec3 usual_creep = typical(creeps, stance, motion_);
    // A foot that stays down all through a loop must end where it began, unless it spins there.
    constexpr float kWidestSeam = 0.05F;  // Leg lengths.
    const Span& own = motion_.own;
    const bool endless =
        motion_.loops() && stance.holds(own.first) && stance.holds(own.last) &&
        glm::distance(offsets[own.last], offsets[own.first]) < kWidestSeam * setup_.target.size;
    const glm::vec3 drift =
        endless ? (offsets[own.last] - offsets[own.first]) / (own.size() - 1.0F) : glm::vec3(0.0F);
    for (int frame = stance.first; frame <= stance.last; ++frame) {
      offsets[frame] -= usual_offset + drift * static_cast<float>(frame - own.first);
      const glm::vec3 creep = horizontal(creeps[frame] - usual_creep);
      const float beyond = glm::length(creep) - (kMostCreep * setup_.source.size);
      if (beyond > 0.0F && !endless)
        offsets[frame] += motion_.scene.scale * glm::normalize(creep) * beyond;
    }
  }

  void hold_still() {
    std::vector<glm::vec3> offsets(count_, glm::vec3(0.0F));
    std::vector<glm::vec3> creeps = offsets;
    const std::vector<Span> stances = mark(&Hold::any, &FootGoal::held);
    for (const Span& stance : stances) {
      take_out_slide(stance, offsets, creeps);
      for (int frame = stance.first; frame <= stance.last; ++frame) {
        const Hold& hold = holds_[frame];
        const FootPose& pose = poses_[frame];
        const float sole = pose.ankle.y - pair_.sole.clearance(pose.rotation);
        // On a ramp the foot rolls uphill, so it has no one level.
        if (hold.on != Support::Ramp) offsets[frame].y = leader_.on_target(hold.height) - sole;
        offsets[frame] *= hold.strength;
        goals_[frame].floor = sole + offsets[frame].y;
      }
    }
    fade_between(offsets, stances, fade_);
    for (int frame = 0; frame < count_; ++frame) {
      poses_[frame].ankle += setup_.settings.plant.weight * offsets[frame];
      goals_[frame].carried *= 1.0F - goals_[frame].held;
    }
  }

  Setup setup_;
  const FootPair& pair_;
  Motion& motion_;
  FootLeader leader_;
  int count_;
  float fade_;  ///< In frames.
  Holds holds_;
  std::vector<FootPose> poses_;
  std::vector<FootGoal> goals_;
};

}  // namespace

std::vector<FootGoal> plan_foot(const Setup& setup, const FootPair& pair, Motion& motion) {
  return FootPlanner(setup, pair, motion).plan();
}

}  // namespace understudy
