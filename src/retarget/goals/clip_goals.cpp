#include "retarget/goals/clip_goals.h"

#include "retarget/goals/controls.h"
#include "retarget/goals/foot_path.h"
#include "retarget/goals/scenery.h"
#include "retarget/kernels/tracking.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/scene.h"
#include "retarget/stretches.h"

namespace understudy {

namespace {

constexpr float kTouchFadeSeconds = 0.15F;
/// The fit found at a touch of the hands holds for so long around it, so a clap keeps its rhythm.
constexpr float kFitSeconds = 0.2F;
constexpr float kLeastWeight = 0.02F;
constexpr float kSeatedRelease = 0.6F;

bool is_meeting(const Touch& touch) {
  return touch.on == Support::Body &&
         (touch.other == BodyPart::LeftHand || touch.other == BodyPart::RightHand);
}

}  // namespace

ClipGoals::ClipGoals(const SolverPlan& plan, std::span<const Touch> touches,
                     std::optional<float> grip, const MorePins& more_pins, Fixer* fixer,
                     Motion& motion)
    : plan_(plan), motion_(motion), aims_(plan.setup, plan.arms, motion.scale), grip_(grip) {
  add_lanes(touches);
  open_hands();
  for (int frame = 0; frame < motion.frame_count(); ++frame)
    bend_under_hips(plan, motion.scene, motion.source[frame], motion.target[frame]);
  plan_feet(touches);
  plan_palms();
  if (fixer != nullptr) {
    fixer->shape_legs(feet_);
    release_hands(*fixer);
  }
  const std::vector<HandFit> fits = plan_fits();
  const RigData& source = plan.setup.source;
  for (int frame = motion.own.first; frame <= motion.own.last; ++frame) {
    starts_.emplace_back(rests_.size(), pins_.size());
    pull_hands(plan, motion.scene, motion.source[frame], motion.target[frame], pins_);
    add_touches(frame, fits);
    for (const Side side : kSides) add_palm(side, frame);
    if (fixer != nullptr) fixer->add_pins(frame, pins_);
    if (more_pins) more_pins(frame, pins_);
    floors_.push_back(motion.ground.exists
                          ? plan.setup.target.shape.floor +
                                (motion.scene.scale.y * floor_under(source, motion.source[frame]))
                          : -INFINITY);
  }
  starts_.emplace_back(rests_.size(), pins_.size());
}

Goals ClipGoals::at(int frame) const {
  const std::size_t own = frame - motion_.own.first;
  const auto [rest, pin] = starts_[own];
  const auto [rest_end, pin_end] = starts_[own + 1];
  return {floors_[own],
          std::span(feet_).subspan(own * plan_.feet.size(), plan_.feet.size()),
          std::span(rests_).subspan(rest, rest_end - rest),
          std::span(pins_).subspan(pin, pin_end - pin),
          {&motion_.target_fingers, frame}};
}

bool ClipGoals::loop() const {
  constexpr float kWidestSeam = 0.02F;  // Leg lengths.
  const RigData& rig = plan_.setup.target;
  const auto way = [&](std::size_t foot, int frame) {
    const FootGoal& goal = at(frame).feet[foot];
    const FrameView world = motion_.target[frame];
    return glm::conjugate(world[world.rows().hips()].rotation) *
           (goal.position - goal.pivot.in(world));
  };
  for (std::size_t foot = 0; foot < plan_.feet.size(); ++foot) {
    if (glm::distance(way(foot, motion_.own.first), way(foot, motion_.own.last)) >
        kWidestSeam * rig.size)
      return false;
  }
  return motion_.loops();
}

SourcePose ClipGoals::source_at(int frame) const {
  return {plan_.setup.source, motion_.source[frame], {&motion_.source_fingers, frame}};
}

void ClipGoals::add_lanes(std::span<const Touch> touches) {
  const Settings& settings = plan_.setup.settings;
  for (const Touch& touch : touches) {
    if (!plan_.shares(touch.part) || (touch.on == Support::Body && !plan_.shares(touch.other)))
      continue;
    if ((is_meeting(touch) || touch.on == Support::Prop) && plan_.arms.size() < 2) continue;
    const bool is_rest = touch.on == Support::Floor || touch.on == Support::Seat;
    if (is_rest ? settings.floor == 0.0F : settings.touch == 0.0F || grip_) continue;
    const auto kind = [](const Touch& one) {
      return std::tuple(one.part, one.on, one.other, one.height);
    };
    auto lane =
        std::ranges::find(lanes_, kind(touch), [&](const Lane& it) { return kind(it.kind); });
    if (lane == lanes_.end())
      lane = lanes_.insert(lane, {touch, std::vector<float>(motion_.frame_count())});
    std::fill_n(lane->weights.begin() + motion_.own.first + touch.first,
                touch.last - touch.first + 1, touch.confidence);
  }
  for (Lane& lane : lanes_) {
    repeat_loop(lane.weights, motion_);
    lane.weights = envelope(lane.weights, 0.5F * kTouchFadeSeconds * motion_.per_second());
  }
}

/// A hand that the user has moved is not drawn back to what it touched.
void ClipGoals::release_hands(const Fixer& fixer) {
  for (const Side side : kSides) {
    std::vector<Palm>& palms = palms_[index_of(side)];
    for (int frame = 0; frame < std::ssize(palms); ++frame)
      palms[frame].held *= 1.0F - fixer.lift(side, frame);
    for (auto& [kind, weights] : lanes_) {
      const bool has_both = kind.on == Support::Prop || is_meeting(kind);
      if (!has_both && kind.part != on_side(side, BodyPart::LeftHand)) continue;
      for (int frame = 0; frame < motion_.frame_count(); ++frame) {
        weights[frame] *= 1.0F - (kind.on == Support::Floor ? fixer.lift(side, frame)
                                                            : fixer.release(side, frame));
      }
    }
  }
}

/// Fingers that the source has nothing for are curled, but lie flat where the hand is leant on.
void ClipGoals::open_hands() {
  for (const Side side : kSides) {
    const auto lane = std::ranges::find_if(lanes_, [&](const Lane& one) {
      return one.kind.part == on_side(side, BodyPart::LeftHand) && one.kind.on == Support::Floor;
    });
    if (lane == lanes_.end() || !plan_.has_relaxed_fingers) continue;
    const std::vector<float> open =
        blurred(lane->weights, kTouchFadeSeconds * motion_.per_second());
    on_floor_[index_of(side)].assign(open.begin() + motion_.own.first,
                                     open.begin() + motion_.own.last + 1);
    auto& tracks = motion_.target_fingers[index_of(side)];
    for (std::size_t probe = 0; probe < tracks.size(); ++probe) {
      const glm::vec3& straight = plan_.setup.target.shape.arm(side).probes[probe].in_hand;
      for (std::size_t frame = 0; frame < tracks[probe].size(); ++frame)
        tracks[probe][frame] = glm::mix(tracks[probe][frame], straight, open[frame]);
    }
  }
}

void ClipGoals::plan_feet(std::span<const Touch> touches) {
  const std::size_t count = plan_.feet.size();
  feet_.resize(count * motion_.own.size());
  each_task(static_cast<int>(count), motion_.scheduler, [&](int foot) {
    const std::vector<FootGoal> path = plan_foot(plan_.setup, plan_.feet[foot], motion_);
    for (int frame = 0; frame < motion_.own.size(); ++frame)
      feet_[(frame * count) + foot] = path[motion_.own.first + frame];
  });
  if (!motion_.scene.is_fixed) return;
  // Feet that cannot reach the floor from a seat dangle.
  const std::vector<glm::vec2> seats = seats_of(plan_.setup.source, touches, motion_);
  for (std::size_t at = 0; at < feet_.size(); ++at)
    feet_[at].held *= 1.0F - (kSeatedRelease * seats[motion_.own.first + (at / count)].x);
}

void ClipGoals::plan_palms() {
  const auto& [source, target, settings] = plan_.setup;
  const SceneMap& scene = motion_.scene;
  for (const ArmPair& arm : plan_.arms) {
    const Side side = arm.target.side;
    const Chain* chain = find_chain(source.mapping, ChainRole::Arm, side);
    const Holds& holds = motion_.holds[chain - source.mapping.chains.data()];
    Flags is_held(holds.size());
    std::ranges::transform(holds, is_held.begin(), &Hold::any);
    const std::vector<Span> spans = runs_of(is_held);
    if (spans.empty() || settings.floor * settings.plant.weight == 0.0F) continue;

    const std::vector<glm::vec3> palms = track_point(motion_.target, target.shape.arm(side).palm);
    std::vector<glm::vec3> wanted = palms;
    const auto belt = [&](int frame) {
      return scene.scale * motion_.ground.step * static_cast<float>(frame);
    };
    for (int frame = 0; frame < motion_.frame_count(); ++frame) {
      if (scene.is_fixed) wanted[frame] = scene(source_at(frame).palm(side));
      wanted[frame] -= belt(frame);
    }
    std::vector<glm::vec4> pulls(palms.size(), glm::vec4(0.0F));
    for (const Span& span : spans) {
      const glm::vec3 anchor = typical(wanted, span, motion_);
      for (int frame = span.first; frame <= span.last; ++frame) {
        pulls[frame] = settings.plant.weight * holds[frame].strength *
                       glm::vec4(anchor + belt(frame) - palms[frame], 1.0F);
      }
    }
    fade_between(pulls, spans, settings.plant.blend_seconds * motion_.per_second());
    auto nearest = spans.begin();
    for (int frame = 0; frame < motion_.frame_count(); ++frame) {
      if (nearest + 1 != spans.end() && frame - nearest->last > nearest[1].first - frame) ++nearest;
      palms_[index_of(side)].push_back({glm::vec3(pulls[frame]), std::min(pulls[frame].w, 1.0F),
                                        &holds[std::clamp(frame, nearest->first, nearest->last)]});
    }
  }
}

void ClipGoals::add_palm(Side side, int frame) {
  if (palms_[index_of(side)].empty()) return;
  const auto& [way, held, hold] = palms_[index_of(side)][frame];
  if (held < kLeastWeight) return;
  const auto& [source, target, settings] = plan_.setup;
  const weights::Strength strength =
      weights::kPlantedHand.times(settings.floor * held * held * held);
  const BodyPoint& palm = target.shape.arm(side).palm;
  const bool grasps = hold->on == Support::Hold;
  pins_.push_back({.point = palm,
                   .other = {kNoNode, palm.in(motion_.target[frame]) + way},
                   .onto = grasps ? strength : weights::Strength(),
                   .along = strength});
  if (grasps) return;
  const BodyPart hand = on_side(side, BodyPart::LeftHand);
  const float gap = std::max(source_at(frame).height_of(hand) - hold->height, 0.0F);
  rests_.push_back({hand,
                    target.shape.floor + (motion_.scene.scale.y * hold->height) +
                        (motion_.scale * (1.0F - held) * gap),
                    strength, hold->height != 0.0F});
  // The wrist comes as near as the source's, so that the hand does not stand on its fingertips.
  const float wrist = motion_.source[frame][source.shape.arm(side).palm.node].translation.y -
                      source.shape.floor - hold->height;
  rests_.push_back({hand,
                    rests_.back().height + (hand_ratio(plan_.setup, side, motion_.scale) * wrist),
                    strength, false, true});
}

std::vector<HandFit> ClipGoals::plan_fits() const {
  std::vector<HandFit> fits;
  for (const Lane& lane : lanes_) {
    if (!is_meeting(lane.kind)) continue;
    fits.resize(motion_.frame_count());
    each_stretch(motion_.frame_count(), motion_.scheduler, [&](Span frames) {
      for (int frame = frames.first; frame <= frames.last; ++frame) {
        if (lane.weights[frame] < kLeastWeight) continue;
        fits[frame] = aims_.fit(source_at(frame), std::as_const(motion_.target)[frame],
                                {&motion_.target_fingers, frame});
      }
    });
  }
  return blurred(std::move(fits), kFitSeconds * motion_.per_second());
}

void ClipGoals::add_touches(int frame, std::span<const HandFit> fits) {
  const auto& [source, target, settings] = plan_.setup;
  const SourcePose from = source_at(frame);
  const FrameView to = motion_.target[frame];
  const float both =
      std::min(touch_weight(settings, Side::Left), touch_weight(settings, Side::Right));
  std::array<std::array<Touched, kPartCount>, 2> touched;
  std::array<std::size_t, 2> counts{};
  float meeting = 0.0F;
  float gripping = 0.0F;
  for (const auto& [kind, weights] : lanes_) {
    const float weight = weights[frame];
    if (weight < kLeastWeight) continue;
    if (kind.on == Support::Floor) {
      rests_.push_back(rest_on_floor(plan_.setup, motion_.scale, kind.part, weight, from));
    } else if (kind.on == Support::Seat) {
      // A seat that is scaled with the body is wherever the body sits.
      if (!motion_.scene.is_fixed) continue;
      const float seat = motion_.scene.scale.y * kind.height / source.true_scale;
      rests_.push_back({kind.part, target.shape.floor + seat,
                        weights::kSeated.times(settings.floor * weight * weight), true});
    } else if (kind.on == Support::Prop) {
      gripping = std::max(gripping, weight);
    } else if (is_meeting(kind)) {
      meeting = std::max(meeting, weight);
    } else {
      const int hand = kind.part == BodyPart::LeftHand ? 0 : 1;
      if (counts[hand] < kPartCount) touched[hand][counts[hand]++] = {kind.other, weight};
    }
  }
  for (const ArmPair& arm : plan_.arms) {
    const int hand = index_of(arm.target.side);
    aims_.pin_to_body(arm.target.side, std::span(touched[hand]).first(counts[hand]), from, to,
                      pins_);
  }
  if (grip_) pins_.push_back(aims_.pin_to_prop(*grip_, 1.0F, from, to));
  if (both * meeting > 0.0F)
    pins_.push_back(aims_.pin_together(fits[frame], both * meeting, from, to));
  // Hands that touch are fitted to each other, and not to a prop.
  gripping *= both * (1.0F - meeting);
  if (gripping < kLeastWeight) return;
  const float scale = motion_.scene.is_fixed ? motion_.scene.scale.y : aims_.span();
  pins_.push_back(aims_.pin_to_prop(scale, gripping, from, to));
}

}  // namespace understudy
