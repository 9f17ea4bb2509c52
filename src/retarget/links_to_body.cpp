// A hand that rests on the body in the source rests on the matching place of the target.
#include "retarget/hand_links.h"
#include "retarget/soles.h"

namespace understudy {
namespace {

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

void link_hands_to_body(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                        Links& links) {
  // Where on the body a hand lies matters less than that it lies on it.
  constexpr float kAlongSkin = 0.07F;
  constexpr float kOntoSkin = 0.4F;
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
        const float weight = strongest * strongest * share(touch) / total;
        const PlacedPart part(*setup.target.shape.part(touch.part), motion.target[frame]);
        link.firmness *= kAlongSkin * weight;
        link.normal = kOntoSkin * weight * part.normal(place);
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

}  // namespace understudy
