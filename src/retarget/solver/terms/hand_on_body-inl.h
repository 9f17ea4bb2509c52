// A hand that rests on the body in the source rests on the matching position of the target.
#if defined(UNDERSTUDY_HAND_ON_BODY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_HAND_ON_BODY_INL_H
#undef UNDERSTUDY_HAND_ON_BODY_INL_H
#else
#define UNDERSTUDY_HAND_ON_BODY_INL_H
#endif

#include "retarget/solver/terms/hand_goal-inl.h"
#include "retarget/stretches.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// A source hand near one part of the body. With no weights, it never touches.
struct Touch {
  BodyPart part = BodyPart::Pelvis;
  std::vector<float> weights;
  std::vector<glm::vec3> palms;  ///< In the part's hull.
  std::vector<float> gaps;
};

/// Per frame, 1 where the hand may be resting on the part, as far as that shows without fingers.
/// A hand that swings past is no touch, nor is one that hangs beside the thigh.
inline std::vector<float> resting_weights(const RigData& rig, const Limb& arm, const Touch& touch,
                                          float far, const Motion& motion) {
  const int count = motion.frame_count();
  const int window = std::max(1, static_cast<int>(0.1F * motion.per_second()));
  std::vector<float> rests(count);
  for (int at = 0; at < count; at += kLanes) {
    const Real distance = box_distance(rig.shape.part(touch.part)->hull, load(touch.palms, at));
    const Mask near = distance < rig.shape.arm(arm.side).hand_reach + far;
    if (!any(near)) continue;
    for (int frame = at; frame < std::min(at + kLanes, count); ++frame) {
      const int from = std::max(frame - window, 0);
      const int to = std::min(frame + window, count - 1);
      rests[frame] = glm::distance(touch.palms[from], touch.palms[to]) /
                     static_cast<float>(std::max(to - from, 1));
    }
    const Real speed = load(rests, at) * (motion.per_second() / rig.size);
    const Poses world = motion.source[at];
    const Vec forearm = unit_or(world.offset(arm.lower, arm.end), kUp);
    const Real bend = angle_between(world.offset(arm.upper, arm.lower), forearm);
    const Real hangs = smoothstep(0.75F, 0.9F, -forearm.y) * (1.0F - smoothstep(0.6F, 1.0F, bend));
    store(select(near, (1.0F - smoothstep(0.2F, 0.6F, speed)) * (1.0F - hangs), 0.0F), rests, at);
  }
  return rests;
}

inline Touch find_touch(const RigData& rig, const Limb& arm, BodyPart name, const Motion& motion) {
  const int count = motion.frame_count();
  const PartShape& shape = *rig.shape.part(name);
  const float far = 0.13F * rig.size;
  const float radius = 0.2F * motion.per_second();
  ArmBalls hand(rig, motion.source_fingers, arm.side);
  Touch touch{name, {}, std::vector<glm::vec3>(count), std::vector(count, far)};
  for (int at = 0; at < count; at += kLanes) {
    const Poses world = motion.source[at];
    store(PosedPart(shape, world).to_hull(world.position_of(hand.shape().palm)), touch.palms, at);
  }
  std::vector<float> weights = resting_weights(rig, arm, touch, far, motion);
  const std::vector<float> matters = blurred(weights, radius);
  bool touches = false;
  for (int at = 0; at < count; at += kLanes) {
    if (!any(load(matters, at) > 0.0F)) continue;
    const Mask near =
        hull_distance(shape.hull, load(touch.palms, at)) < hand.shape().hand_reach + far;
    Real gap = far;
    if (any(near)) {
      const PosedPart part(shape, motion.source[at]);
      hand.pose(motion.source[at], at);
      for (int i = hand.first_of_hand(); i < hand.size(); ++i) {
        const float ball = hand.probe(i).radius;
        gap = min(gap, part.distance(hand.centre(i), gap + ball) - ball);
      }
      gap = select(near, gap, far);
    }
    const Real weight = load(weights, at) * (1.0F - smoothstep(0.03F * rig.size, far, gap));
    touches = touches || any(weight > 0.0F);
    store(gap, touch.gaps, at);
    store(weight, weights, at);
  }
  if (!touches) return {};
  touch.weights = blurred(std::move(weights), radius);
  return touch;
}

inline std::vector<Touch> find_touches(const Setup& setup, const Limb& arm, const Motion& motion) {
  const Side other = arm.side == Side::Left ? Side::Right : Side::Left;
  const std::array names{BodyPart::Pelvis,
                         BodyPart::Belly,
                         BodyPart::Chest,
                         BodyPart::Head,
                         BodyPart::LeftThigh,
                         BodyPart::RightThigh,
                         on_side(other, BodyPart::LeftUpperArm),
                         on_side(other, BodyPart::LeftForearm)};
  std::vector<Touch> touches(names.size());
  each_task(static_cast<int>(names.size()), motion.scheduler, [&](int i) {
    if (!setup.source.shape.part(names[i]) || !setup.target.shape.part(names[i])) return;
    touches[i] = find_touch(setup.source, arm, names[i], motion);
  });
  std::erase_if(touches, [](const Touch& touch) { return touch.weights.empty(); });
  return touches;
}

/// The position in the target's hull that matches the source's, with the hand as far off the skin.
inline Vec matching_position(const Setup& setup, const Touch& touch, Side side,
                             const Motion& motion, int at) {
  const Hull& theirs = setup.source.shape.part(touch.part)->hull;
  const Hull& ours = setup.target.shape.part(touch.part)->hull;
  const Vec palm = load(touch.palms, at);
  const Real distance = hull_distance(theirs, palm);
  const Vec touched = palm - hull_normal(theirs, palm, distance) * max(distance, 0.0F);
  const Vec skin =
      hull_surface_along(ours, (touched - theirs.centre()) *
                                   Vec(ours.half_size() / glm::max(theirs.half_size(), 1e-9F)));
  const Real gap = load(touch.gaps, at);
  const Real standoff = (max(distance - gap, 0.0F) * hand_ratio(setup, side, motion)) +
                        (motion.scale * firm_gap(gap, setup.source.size));
  return skin + hull_normal(ours, skin) * standoff;
}

HWY_INLINE Real share_of(const Touch& touch, float size, int at) {
  const Real nearness =
      load(touch.weights, at) / (0.02F + (max(load(touch.gaps, at), 0.0F) / size));
  return nearness * nearness;
}

inline void add_touch_goals(const Setup& setup, std::span<const ArmPair> arms, int arm,
                            std::span<const Touch> touches, const Motion& motion, int at,
                            HandGoals& goals) {
  // Staying on the skin has more weight than the position along it.
  constexpr float kAlongSkin = 0.07F;
  constexpr float kOntoSkin = 0.4F;
  const Side side = arms[arm].target.side;
  Real strongest = 0.0F;
  Real total = 0.0F;
  for (const Touch& touch : touches) {
    strongest = max(strongest, touch_weight(setup.settings, side) * load(touch.weights, at));
    total = total + share_of(touch, setup.source.size, at);
  }
  const Poses world = motion.target[at];
  for (const Touch& touch : touches) {
    const Mask holds = load(touch.weights, at) > 1e-4F;
    if (!any(holds)) continue;
    const PartShape& shape = *setup.target.shape.part(touch.part);
    const PosedPart part(shape, world);
    const Vec local = matching_position(setup, touch, side, motion, at);
    const Vec position = part.to_world(local);
    const Real weight =
        select(holds, strongest * strongest * share_of(touch, setup.source.size, at) / total, 0.0F);
    HandGoal goal{
        .arm = arm,
        .other = position,
        .wanted =
            (world.position_of(setup.target.shape.arm(side).palm) - position) * (1.0F - strongest),
        .weight = Vec(glm::vec3(kAlongSkin)) * weight,
        .normal = part.axes().rotate(hull_normal(shape.hull, local)) * (kOntoSkin * weight)};
    for (int other = 0; other < std::ssize(arms); ++other) {
      const Limb& limb = arms[other].target;
      if (shape.node != limb.upper && shape.node != limb.lower) continue;
      goal.other_arm = other;
      goal.other_segment = shape.node == limb.upper ? ArmSegment::Upper : ArmSegment::Lower;
    }
    goals.at(at).push_back(goal);
  }
}

inline void add_body_goals(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                           HandGoals& goals) {
  for (int arm = 0; arm < std::ssize(arms); ++arm) {
    if (touch_weight(setup.settings, arms[arm].target.side) == 0.0F) continue;
    const std::vector<Touch> touches = find_touches(setup, arms[arm].source, motion);
    each_stretch(motion.frame_count(), motion.scheduler, [&](Span frames) {
      for (int at = frames.first; at <= frames.last; at += kLanes) {
        add_touch_goals(setup, arms, arm, touches, motion, at, goals);
      }
    });
  }
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
