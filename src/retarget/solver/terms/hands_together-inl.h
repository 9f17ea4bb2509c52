// Hands that meet in the source meet on the target.
#if defined(UNDERSTUDY_HANDS_TOGETHER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_HANDS_TOGETHER_INL_H
#undef UNDERSTUDY_HANDS_TOGETHER_INL_H
#else
#define UNDERSTUDY_HANDS_TOGETHER_INL_H
#endif

#include "retarget/solver/terms/hand_goal-inl.h"
#include "retarget/stretches.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// The gap between two hands, with the first moved by `shift`.
inline Real gap_between(const ArmBalls& ours, const Vec& shift, const ArmBalls& theirs) {
  Real gap = INFINITY;
  for (int a = ours.first_of_hand(); a < ours.size(); ++a) {
    const Vec centre = ours.centre(a) + shift;
    Real nearest = INFINITY;
    for (int b = theirs.first_of_hand(); b < theirs.size(); ++b) {
      nearest = min(nearest, length(centre - theirs.centre(b)) - theirs.probe(b).radius);
    }
    gap = min(gap, nearest - ours.probe(a).radius);
  }
  return gap;
}

/// The two hands in one frame.
struct Meeting {
  Real weight;     ///< 1 where the source's hands are close.
  Vec apart;       ///< From the right palm to the left, with the wrists as the source's.
  Vec fit;         ///< What must be added to that for the target's hands to meet alike.
  Real influence;  ///< 1 where the hands touch, and falling fast with the gap.
};

class Meetings {
 public:
  Meetings(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion)
      : setup_(setup),
        left_(arms[0]),
        right_(arms[1]),
        motion_(motion),
        their_left_(setup.source, motion.source_fingers, Side::Left),
        their_right_(setup.source, motion.source_fingers, Side::Right),
        our_left_(setup.target, motion.target_fingers, Side::Left),
        our_right_(setup.target, motion.target_fingers, Side::Right),
        ratio_(hand_ratio(setup, Side::Left, motion)),
        bulk_(understudy::smoothstep(1.15F, 1.6F, ratio_ / motion.scale)) {
    // Arms that are long for their legs are held further apart.
    const float arms_ratio =
        glm::length(offset_between(setup.target.aligned, left_.target.end, right_.target.end)) /
        glm::length(offset_between(setup.source.aligned, left_.source.end, right_.source.end));
    span_ = glm::mix(motion.scale, 1.1F * arms_ratio,
                     understudy::smoothstep(1.1F, 1.5F, arms_ratio / motion.scale));
  }

  Meeting meeting_at(int at) {
    const Poses from = motion_.source[at];
    const Poses to = motion_.target[at];
    const float size = setup_.source.size;
    const float far = 0.18F * size;
    const Vec theirs =
        from.position_of(their_left_.shape().palm) - from.position_of(their_right_.shape().palm);
    const Vec ours =
        to.position_of(our_left_.shape().palm) - to.position_of(our_right_.shape().palm);
    const Vec by_wrists = ours - to.offset(right_.target.end, left_.target.end) +
                          from.offset(right_.source.end, left_.source.end) * span_;
    // Hands that are large for their arms would cross if they went by the wrists.
    Meeting meeting{0.0F, mix(by_wrists, theirs * span_, bulk_), glm::vec3(0.0F), 0.0F};
    const Mask near =
        length(theirs) < far + their_left_.shape().hand_reach + their_right_.shape().hand_reach;
    if (!any(near)) return meeting;
    their_left_.pose(from, at);
    their_right_.pose(from, at);
    const Real gap = gap_between(their_left_, glm::vec3(0.0F), their_right_);
    // Folded arms bring the hands near each other without a touch, so crossed hands get no weight.
    const Vec leftward = unit_or(from.offset(right_.source.upper, left_.source.upper), kLeft);
    const Real crossed = smoothstep(0.08F * size, 0.15F * size, -dot(theirs, leftward));
    meeting.weight =
        select(near, (1.0F - smoothstep(0.045F * size, far, gap)) * (1.0F - crossed), 0.0F);
    const Real nearness = 1.0F / (1.0F + (max(gap, 0.0F) / (0.02F * size)));
    meeting.influence = select(near, nearness * nearness * nearness * nearness, 0.0F);
    const Mask fits = meeting.influence > 1e-3F;
    if (!any(fits)) return meeting;
    our_left_.pose(to, at);
    our_right_.pose(to, at);
    // Large hands have room only side by side.
    const Vec beside = unit_or(to.offset(right_.target.upper, left_.target.upper), kLeft);
    const Vec line = unit_or(theirs, kLeft);
    const Vec direction = unit_or(line + beside * (2.0F * bulk_ * dot(line, beside)), kLeft);
    meeting.fit = direction * select(fits, slide(meeting.apart, ours, direction, gap), 0.0F);
    return meeting;
  }

 private:
  /// Hands differ in thickness and size, so they are slid together until the gap is the source's.
  [[nodiscard]] Real slide(const Vec& apart, const Vec& now, const Vec& direction, Real gap) const {
    const float size = setup_.source.size;
    // Clasped hands overlap, and may go on doing so.
    const Real wanted =
        (motion_.scale * firm_gap(gap, 0.7F * size)) + (ratio_ * min(gap + (0.008F * size), 0.0F));
    // Hands that only pass each other, as crossed wrists do, are not drawn far in to meet.
    const Real most_in = min(0.8F * length(apart), (0.025F + bulk_) * setup_.target.size);
    Real slid = 0.0F;
    for (int round = 0; round < 3; ++round) {
      slid = slid + wanted - gap_between(our_left_, apart + direction * slid - now, our_right_);
      slid = clamp(slid, -most_in, 2.0F * our_left_.shape().hand_reach);
    }
    return slid;
  }

  Setup setup_;
  const ArmPair& left_;
  const ArmPair& right_;
  const Motion& motion_;
  ArmBalls their_left_;
  ArmBalls their_right_;
  ArmBalls our_left_;
  ArmBalls our_right_;
  float ratio_;
  float bulk_;
  float span_ = 1.0F;
};

inline void add_meeting_goals(const Setup& setup, std::span<const ArmPair> arms,
                              const Motion& motion, HandGoals& goals) {
  const float most =
      std::min(touch_weight(setup.settings, Side::Left), touch_weight(setup.settings, Side::Right));
  if (arms.size() < 2 || most == 0.0F) return;
  const int count = motion.frame_count();
  std::vector<float> weights(count);
  std::vector<float> influences(count);
  std::vector<glm::vec3> aparts(count);
  std::vector<glm::vec3> fits(count);
  each_stretch(count, motion.scheduler, [&](Span frames) HWY_ATTR {
    Meetings meetings(setup, arms, motion);
    for (int at = frames.first; at <= frames.last; at += kLanes) {
      const Meeting meeting = meetings.meeting_at(at);
      store(meeting.weight, weights, at);
      store(meeting.influence, influences, at);
      store(meeting.apart, aparts, at);
      store(meeting.fit * meeting.influence, fits, at);
    }
  });
  // The fit found at a touch holds for the frames around it, so that a clap keeps its rhythm.
  weights = envelope(weights, 0.03F * motion.per_second());
  influences = blurred(std::move(influences), 0.2F * motion.per_second());
  fits = blurred(std::move(fits), 0.2F * motion.per_second());
  for (int at = 0; at < count; at += kLanes) {
    const Real weight = most * load(weights, at);
    if (!any(weight > 1e-3F)) continue;
    const Poses world = motion.target[at];
    const Vec other = world.position_of(setup.target.shape.arm(Side::Right).palm);
    const Vec now = world.position_of(setup.target.shape.arm(Side::Left).palm) - other;
    const Vec fit = load(fits, at) * (1.0F / (load(influences, at) + 0.002F));
    const Real firm = select(weight > 1e-3F, weight * weight * weight, 0.0F);
    goals.at(at).push_back({.other_arm = 1,
                            .other = other,
                            .wanted = mix(now, load(aparts, at) + fit, weight),
                            .weight = {firm, firm, firm},
                            .normal = glm::vec3(0.0F)});
  }
}

/// Keeps both hands on a prop of this scale.
inline void add_grip_goals(const Setup& setup, float scale, const Motion& motion,
                           HandGoals& goals) {
  const auto& [their_left, their_right] = setup.source.shape.arms;
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    const Poses from = motion.source[at];
    goals.at(at).push_back(
        {.other_arm = 1,
         .other = Poses(motion.target[at]).position_of(setup.target.shape.arm(Side::Right).palm),
         .wanted = (from.position_of(their_left.palm) - from.position_of(their_right.palm)) * scale,
         .weight = glm::vec3(4.0F),
         .normal = glm::vec3(0.0F)});
  }
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
