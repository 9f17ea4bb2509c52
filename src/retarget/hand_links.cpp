#include "retarget/hand_links.h"

#include "retarget/cycle.h"
#include "retarget/soles.h"

namespace understudy {
namespace {

struct Ball {
  glm::vec3 centre;
  float radius;
};

void place_hand(const ArmShape& arm, const Pose& world, std::vector<Ball>& balls) {
  balls.clear();
  for (const Probe& probe : arm.probes) {
    if (probe.segment == ArmSegment::Hand) balls.push_back({probe.centre.in(world), probe.radius});
  }
}

/// The gap between two hands, with the first moved by `shift`.
float gap_between(const std::vector<Ball>& ours, const glm::vec3& shift,
                  const std::vector<Ball>& theirs) {
  float gap = INFINITY;
  for (const Ball& a : ours) {
    for (const Ball& b : theirs) {
      gap = std::min(gap, glm::distance(a.centre + shift, b.centre) - a.radius - b.radius);
    }
  }
  return gap;
}

/// A hand that the user pins in the scene is not drawn away from there.
float touch_weight(const Settings& settings, Side side) {
  const bool pinned = settings.hand_space != HandSpace::Body;
  return settings.touch * (1.0F - (pinned ? settings.hand_ik[side] : 0.0F));
}

float hand_ratio(const Setup& setup, Side side, const Motion& motion) {
  const float ratio =
      setup.target.shape.arm(side).hand_reach / setup.source.shape.arm(side).hand_reach;
  return std::clamp(ratio, 0.5F * motion.scale, 3.0F * motion.scale);
}

/// The two hands in one frame.
struct Meeting {
  float weight = 0.0F;    ///< 1 where the source's hands are close.
  glm::vec3 apart{0.0F};  ///< From the right palm to the left, with the wrists as the source's.
  glm::vec3 fit{0.0F};    ///< What must be added to that for the target's hands to meet alike.
  float say = 0.0F;       ///< 1 where the hands touch, and falling fast with the gap.
};

Meeting meeting_at(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                   int frame) {
  const auto& [source_left, source_right] = setup.source.shape.arms;
  const auto& [target_left, target_right] = setup.target.shape.arms;
  const Pose& from = motion.source[frame];
  const Pose& to = motion.target[frame];
  const float size = setup.source.size;
  const float far = 0.18F * size;
  const glm::vec3 theirs = source_left.palm.in(from)-source_right.palm.in(from);
  const glm::vec3 ours = target_left.palm.in(to)-target_right.palm.in(to);
  // Arms that are far longer than the legs suggest open wider.
  const float arms_ratio =
      glm::length(offset_between(setup.target.aligned, arms[0].target.end, arms[1].target.end)) /
      glm::length(offset_between(setup.source.aligned, arms[0].source.end, arms[1].source.end));
  const float span =
      glm::mix(motion.scale, 1.1F * arms_ratio, ramp(1.1F, 1.5F, arms_ratio / motion.scale));
  Meeting meeting{.apart = ours - offset_between(to, arms[1].target.end, arms[0].target.end) +
                           span * offset_between(from, arms[1].source.end, arms[0].source.end)};
  // Hands that are large for their arms would cross if they went by the wrists.
  const float ratio = hand_ratio(setup, Side::Left, motion);
  const float bulk = ramp(1.15F, 1.6F, ratio / motion.scale);
  meeting.apart = glm::mix(meeting.apart, span * theirs, bulk);
  if (glm::length(theirs) > far + source_left.hand_reach + source_right.hand_reach) return meeting;
  std::vector<Ball> left;
  std::vector<Ball> right;
  place_hand(source_left, from, left);
  place_hand(source_right, from, right);
  const float gap = gap_between(left, glm::vec3(0.0F), right);
  meeting.weight = 1.0F - ramp(0.045F * size, far, gap);
  meeting.say = std::pow(1.0F + (std::max(gap, 0.0F) / (0.02F * size)), -4.0F);
  if (meeting.say < 1e-3F) return meeting;

  // Hands differ in thickness and size, so they are slid together until the gap is the source's.
  // Clasped hands overlap, and may go on doing so.
  const float wanted_gap =
      (motion.scale * firm_gap(gap, 0.7F * size)) + (ratio * std::min(gap + (0.008F * size), 0.0F));
  place_hand(target_left, to, left);
  place_hand(target_right, to, right);
  // Large hands have room only side by side.
  const glm::vec3 beside =
      unit_or(offset_between(to, arms[1].target.upper, arms[0].target.upper), kLeft);

  const glm::vec3 direction = unit_or(
      unit_or(theirs, kLeft) + 2.0F * bulk * glm::dot(unit_or(theirs, kLeft), beside) * beside,
      kLeft);
  // Hands that only pass each other, as crossed wrists do, are not drawn far in to meet.
  const float most_in =
      std::min(0.8F * glm::length(meeting.apart), (0.025F + bulk) * setup.target.size);
  float slid = 0.0F;
  for (int round = 0; round < 3; ++round) {
    slid += wanted_gap - gap_between(left, meeting.apart + slid * direction - ours, right);
    slid = std::clamp(slid, -most_in, 2.0F * target_left.hand_reach);
  }
  meeting.fit = slid * direction;
  return meeting;
}

/// A source hand near one part of the body.
struct Touch {
  PartName part = PartName::Pelvis;
  std::vector<float> weights;
  std::vector<glm::vec3> palms;  ///< In the part's hull.
  std::vector<float> gaps;
};

Touch find_touch(const RigData& rig, const Limb& arm, PartName name, const Motion& motion) {
  const ArmShape& shape = rig.shape.arm(arm.side);
  const float far = 0.13F * rig.size;
  Touch touch{name};
  std::vector<Ball> hand;
  for (const Pose& world : motion.source) {
    const PlacedPart part(*rig.shape.part(name), world);
    const glm::vec3 palm = shape.palm.in(world);
    touch.palms.push_back(part.to_hull(palm));
    float gap = far;
    if (part.near(palm, shape.hand_reach + far) &&
        part.hull().distance(touch.palms.back()) < shape.hand_reach + far) {
      place_hand(shape, world, hand);
      for (const Ball& ball : hand) {
        gap = std::min(gap, part.hull().distance(part.to_hull(ball.centre)) - ball.radius);
      }
    }
    touch.gaps.push_back(gap);
  }
  const float rate = motion.per_second();
  const int window = std::max(1, static_cast<int>(0.1F * rate));
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    float weight = 1.0F - ramp(0.03F * rig.size, far, touch.gaps[frame]);
    if (weight > 0.0F) {
      // A hand that swings past is no touch, nor is one that hangs beside the thigh.
      const int from = std::max(frame - window, 0);
      const int to = std::min(frame + window, motion.frame_count() - 1);
      const float speed = glm::distance(touch.palms[from], touch.palms[to]) * rate /
                          static_cast<float>(std::max(to - from, 1));
      const Pose& world = motion.source[frame];
      const glm::vec3 forearm = unit_or(offset_between(world, arm.lower, arm.end), kUp);
      const float bend = angle_between(offset_between(world, arm.upper, arm.lower), forearm);
      const float hangs = ramp(0.75F, 0.9F, -forearm.y) * (1.0F - ramp(0.6F, 1.0F, bend));
      weight *= (1.0F - ramp(0.2F, 0.6F, speed / rig.size)) * (1.0F - hangs);
    }
    touch.weights.push_back(weight);
  }
  touch.weights = blurred(touch.weights, 0.2F * rate);
  return touch;
}

/// The place on the target's part that matches the source's, with the hand as far off the skin.
glm::vec3 matching_place(const Setup& setup, const Touch& touch, Side side, const Motion& motion,
                         int frame) {
  const Hull& theirs = setup.source.shape.part(touch.part)->hull;
  const PlacedPart ours(*setup.target.shape.part(touch.part), motion.target[frame]);
  const glm::vec3& palm = touch.palms[frame];
  const float distance = theirs.distance(palm);
  const glm::vec3 touched = palm - std::max(distance, 0.0F) * theirs.normal(palm);
  const glm::vec3 skin = ours.hull().surface_along(
      (touched - theirs.centre()) * ours.hull().half_size() / glm::max(theirs.half_size(), 1e-9F));
  const float gap = touch.gaps[frame];
  const float standoff = (std::max(distance - gap, 0.0F) * hand_ratio(setup, side, motion)) +
                         (motion.scale * firm_gap(gap, setup.source.size));
  return ours.to_world(skin + standoff * ours.hull().normal(skin));
}

std::vector<Touch> find_touches(const Setup& setup, const Limb& arm, const Motion& motion) {
  const Side other = arm.side == Side::Left ? Side::Right : Side::Left;
  std::vector<Touch> touches;
  for (const PartName name :
       {PartName::Pelvis, PartName::Belly, PartName::Chest, PartName::Head, PartName::LeftThigh,
        PartName::RightThigh, on_side(other, PartName::LeftUpperArm),
        on_side(other, PartName::LeftForearm)}) {
    if (!setup.source.shape.part(name) || !setup.target.shape.part(name)) continue;
    touches.push_back(find_touch(setup.source, arm, name, motion));
  }
  return touches;
}

}  // namespace

void link_hands_together(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                         Links& links) {
  const float most =
      std::min(touch_weight(setup.settings, Side::Left), touch_weight(setup.settings, Side::Right));
  if (arms.size() < 2 || most == 0.0F) return;
  std::vector<Meeting> meetings;
  std::vector<float> weights;
  std::vector<glm::vec4> fits;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const Meeting& meeting = meetings.emplace_back(meeting_at(setup, arms, motion, frame));
    weights.push_back(meeting.weight);
    fits.push_back(meeting.say * glm::vec4(meeting.fit, 1.0F));
  }
  // The fit found at a touch holds for the frames around it, so that a clap keeps its rhythm.
  weights = envelope(weights, 0.03F * motion.per_second());
  fits = blurred(fits, 0.2F * motion.per_second());
  const auto& [left, right] = setup.target.shape.arms;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const float weight = most * weights[frame];
    if (weight < 1e-3F) continue;
    Link link{.arm = 0,
              .palm = left.palm.in(motion.target[frame]),
              .other_arm = 1,
              .other = right.palm.in(motion.target[frame]),
              .firmness = glm::vec3(weight * weight * weight)};
    const glm::vec3 fit = glm::vec3(fits[frame]) / (fits[frame].w + 0.002F);
    link.wanted = glm::mix(link.palm - link.other, meetings[frame].apart + fit, weight);
    links[frame].push_back(link);
  }
}

void link_hands_to_body(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                        Links& links) {
  // Where on the body a hand lies matters less than that it stays out of it.
  constexpr float kFirmness = 0.003F;
  for (int arm = 0; arm < std::ssize(arms); ++arm) {
    const Side side = arms[arm].target.side;
    const float most = touch_weight(setup.settings, side);
    if (most == 0.0F) continue;
    const std::vector<Touch> touches = find_touches(setup, arms[arm].source, motion);
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      float strongest = 0.0F;
      float total = 0.0F;
      const auto share = [&](const Touch& touch) {
        const float nearness = touch.weights[frame] /
                               (0.02F + (std::max(touch.gaps[frame], 0.0F) / setup.source.size));
        return nearness * nearness;
      };
      for (const Touch& touch : touches) {
        strongest = std::max(strongest, most * touch.weights[frame]);
        total += share(touch);
      }
      const glm::vec3 palm = setup.target.shape.arm(side).palm.in(motion.target[frame]);
      for (const Touch& touch : touches) {
        if (touch.weights[frame] < 1e-4F) continue;
        const glm::vec3 place = matching_place(setup, touch, side, motion, frame);
        Link link{.arm = arm,
                  .palm = palm,
                  .other = place,
                  .wanted = (1.0F - strongest) * (palm - place)};
        link.firmness *= kFirmness * strongest * strongest * share(touch) / total;
        for (int other = 0; other < std::ssize(arms); ++other) {
          const int node = setup.target.shape.part(touch.part)->node;
          if (node != arms[other].target.upper && node != arms[other].target.lower) continue;
          link.other_arm = other;
          link.other_segment =
              node == arms[other].target.upper ? ArmSegment::Upper : ArmSegment::Lower;
        }
        links[frame].push_back(link);
      }
    }
  }
}

void link_hands_to_floor(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                         Links& links) {
  const auto& [source, target, settings] = setup;
  if (!motion.ground.exists || settings.floor == 0.0F) return;
  const int count = motion.frame_count();
  const float fade = settings.plant.blend_seconds * motion.per_second();
  for (int arm = 0; arm < std::ssize(arms); ++arm) {
    const Side side = arms[arm].target.side;
    const Chain* chain = find_chain(source.mapping, ChainRole::Arm, side);
    if (chain == nullptr) continue;
    const Holds& holds = motion.holds[chain - source.mapping.chains.data()];
    std::vector<glm::vec3> on_ground;
    for (int frame = 0; frame < count; ++frame) {
      on_ground.push_back(target.shape.arm(side).palm.in(motion.target[frame]) -
                          motion.scene.scale * motion.ground.step * static_cast<float>(frame));
    }
    // The way to the palm's anchor, and in w how firmly it is held.
    std::vector<glm::vec4> pulls(count, glm::vec4(0.0F));
    const std::vector<Span> spans = runs_of(holds.ball);
    for (const Span& span : spans) {
      const glm::vec3 anchor = typical(on_ground, span, motion);
      for (int frame = span.first; frame <= span.last; ++frame) {
        pulls[frame] =
            settings.plant.weight * glm::vec4(horizontal(anchor - on_ground[frame]), 1.0F);
      }
    }
    fade_between(pulls, spans, fade);
    for (int frame = 0; frame < count; ++frame) {
      const float support = holds.ball[frame] ? holds.height[frame] : 0.0F;
      const float gap = hand_height(source, side, motion.source[frame]) - support;
      const float low =
          (1.0F - ramp(0.05F, 0.25F, gap / source.size)) * ramp(-0.3F, -0.15F, gap / source.size);
      const float held = settings.floor * pulls[frame].w;
      const float resting = std::max(settings.floor * low, held);
      if (resting <= 0.0F) continue;
      const float height = motion.scale * (support + ((1.0F - held) * firm_gap(gap, source.size)));
      const float rise = height - hand_height(target, side, motion.target[frame]);
      const glm::vec3 palm = target.shape.arm(side).palm.in(motion.target[frame]);
      links[frame].push_back(
          {.arm = arm,
           .palm = palm,
           .other = palm,
           .wanted = settings.floor * glm::vec3(pulls[frame]) + resting * rise * kUp,
           .firmness = glm::pow(glm::vec3(held, resting, held), glm::vec3(3.0F))});
    }
  }
}

}  // namespace understudy
