#include "retarget/fixes/leg_fixes.h"

#include "retarget/fixes/moves.h"
#include "retarget/goals/controls.h"
#include "retarget/goals/two_bone.h"
#include "retarget/scene/cycle.h"

namespace understudy {
namespace {

class LegFix {
 public:
  LegFix(const SolverPlan& plan, const TimedFix& timed, std::span<FootGoal> goals, Motion& motion)
      : rig_(plan.setup.target),
        timed_(timed),
        motion_(motion),
        fade_(plan.setup.settings.plant.blend_seconds * motion.per_second()),
        path_(motion.frame_count()) {
    const std::size_t count = plan.feet.size();
    for (std::size_t foot = 0; foot < count && !goals.empty(); ++foot) {
      if (!rig_.tree.carries(plan.feet[foot].chain->joints.front(), timed.node)) continue;
      for (int frame = 0; frame < motion.own.size(); ++frame)
        path_[motion.own.first + frame] = &goals[(frame * count) + foot];
    }
  }

  /// A free foot goes with its leg, and a planted one stays.
  void fix_joint() {
    for (int frame = 0; frame < motion_.frame_count(); ++frame) {
      const float weight = timed_.weights[frame];
      if (weight == 0.0F) continue;
      const Frame pose = motion_.target[frame];
      FootGoal* goal = path_[frame];
      const Transform before = goal != nullptr ? pose[goal->pivot.node] : Transform();
      const glm::vec3 pivot = goal != nullptr ? goal->pivot.in(pose) : glm::vec3(0.0F);
      turn_joint(rig_, timed_, weight, pose);
      move_joint(rig_, timed_, weight, pose);
      if (goal == nullptr) continue;
      goal->position += (1.0F - goal->held) * (goal->pivot.in(pose)-pivot);
      pose.orient(goal->pivot.node,
                  glm::slerp(pose[goal->pivot.node].rotation, before.rotation, goal->held));
    }
  }

  void fix_foot() {
    const std::vector<Span> contacts = find_contacts();
    const std::vector<glm::vec3> moves = steadied(
        contacts, [&](FrameView pose) { return body_offset(rig_, pose, timed_.fix->move); });
    const std::vector<glm::vec3> turns = steadied(
        contacts, [&](FrameView pose) { return rig_.delta_of(pose, timed_.node) * timed_.turn; });
    const std::vector<glm::vec3> swings = swings_of(contacts, turns);
    for (int frame = 0; frame < motion_.frame_count(); ++frame) {
      const glm::vec3 move = moves[frame] + swings[frame];
      if (move == glm::vec3(0.0F) && turns[frame] == glm::vec3(0.0F)) continue;
      const Frame pose = motion_.target[frame];
      FootGoal* goal = path_[frame];
      const glm::quat turn = from_rotation_vector(turns[frame]);
      if (goal != nullptr) {
        const glm::vec3 lever = goal->pivot.in(pose)-pose[timed_.node].translation;
        glm::vec3 turned = (turn * lever) - lever;
        turned.y *= 1.0F - goal->held;
        goal->position += move + turned;
        goal->floor += goal->held * move.y;
      }
      pose.rotate(timed_.node, turn);
      reach_for(rig_, timed_.limb, pose[timed_.node].translation + move, pose);
    }
  }

 private:
  [[nodiscard]] std::vector<Span> find_contacts() const {
    constexpr float kPlanted = 0.99F;  // Of FootGoal::held.
    Flags planted(path_.size());
    for (std::size_t frame = 0; frame < path_.size(); ++frame)
      planted[frame] = path_[frame] != nullptr && path_[frame]->held > kPlanted ? 1 : 0;
    repeat_loop(planted, motion_);
    return runs_of(planted);
  }

  /// Per frame, `whole(pose)` by the fix's weight. But a contact takes all of a fix whose frames
  /// reach into it, or none, so that the foot cannot slide; unless the fix lifts it off.
  template <typename Whole>
  [[nodiscard]] std::vector<glm::vec3> steadied(const std::vector<Span>& contacts,
                                                const Whole& whole) const {
    const std::vector<float>& weights = timed_.weights;
    const bool lifts = timed_.fix->move.y > kLetGo;
    std::vector<glm::vec3> values(weights.size());
    for (int frame = 0; frame < motion_.frame_count(); ++frame)
      values[frame] = whole(motion_.target[frame]);
    std::vector<glm::vec3> changes(weights.size(), glm::vec3(0.0F));
    for (const Span& contact : contacts) {
      const float most =
          std::ranges::max(std::span(weights).subspan(contact.first, contact.size()));
      const float taken = most >= weights[timed_.first] ? most : 0.0F;
      const glm::vec3 usual = typical(values, contact, motion_);
      for (int frame = contact.first; frame <= contact.last; ++frame)
        changes[frame] =
            ((lifts ? weights[frame] : taken) * usual) - (weights[frame] * values[frame]);
    }
    fade_between(changes, contacts, fade_);
    for (std::size_t frame = 0; frame < values.size(); ++frame)
      values[frame] = (weights[frame] * values[frame]) + changes[frame];
    return values;
  }

  /// The ankle travels as the foot rolls, so a turned foot must roll along its new direction.
  [[nodiscard]] std::vector<glm::vec3> swings_of(const std::vector<Span>& contacts,
                                                 const std::vector<glm::vec3>& turns) const {
    std::vector<glm::vec3> swings(turns.size(), glm::vec3(0.0F));
    if (!timed_.turns() || contacts.empty()) return swings;
    // On a floor that moves, as under a clip in place, they are taken on that floor.
    std::vector<glm::vec3> ankles = swings;
    for (int frame = motion_.own.first; frame <= motion_.own.last; ++frame) {
      const FrameView pose = motion_.target[frame];
      ankles[frame] = path_[frame]->position - path_[frame]->pivot.in(pose) +
                      pose[timed_.node].translation -
                      (motion_.scene.scale * motion_.ground.step * static_cast<float>(frame));
    }
    for (const Span& contact : contacts) {
      const Span own{std::max(contact.first, motion_.own.first),
                     std::min(contact.last, motion_.own.last)};
      if (own.first > own.last) continue;
      const glm::vec3 centre = typical(ankles, own, motion_);
      for (int frame = own.first; frame <= own.last; ++frame) {
        const glm::vec3 away = ankles[frame] - centre;
        swings[frame] = horizontal((from_rotation_vector(turns[frame]) * away) - away);
      }
    }
    repeat_loop(swings, motion_);
    fade_between(swings, contacts, fade_);
    return swings;
  }

  const RigData& rig_;
  const TimedFix& timed_;
  Motion& motion_;
  float fade_;                   ///< In frames.
  std::vector<FootGoal*> path_;  ///< Per frame of the motion; null outside its own, and for FK.
};

}  // namespace

void fix_leg(const SolverPlan& plan, const TimedFix& timed, std::span<FootGoal> goals,
             Motion& motion) {
  LegFix fix(plan, timed, goals, motion);
  if (timed.handle == Handle::Foot) {
    fix.fix_foot();
  } else {
    fix.fix_joint();
  }
}

}  // namespace understudy
