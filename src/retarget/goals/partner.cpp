#include "retarget/goals/partner.h"

namespace understudy {

namespace {

// In leg lengths and seconds. A blow lands in a frame or two, so only the gap counts.
constexpr float kTouching = 0.03F;
constexpr float kApart = 0.15F;
constexpr float kLeadSeconds = 0.15F;
constexpr float kWaySeconds = 0.35F;

/// One frame of both characters, in our model space and lengths.
class Encounter {
 public:
  Encounter(const Setup& ours, const Motion& motion, const Setup& theirs,
            const Motion& their_motion, float turn, int own)
      : ours_(ours),
        theirs_(theirs),
        motion_(motion),
        their_motion_(their_motion),
        turn_(glm::angleAxis(turn, kUp)),
        frame_(motion.own.first + own),
        their_frame_(their_motion.own.first + own) {}

  /// Returns the evidence for a touch, and adds to `way`.
  float find(Side side, float share, glm::vec4& way) const {
    const SourcePose from(ours_.source, motion_.source[frame_], {&motion_.source_fingers, frame_});
    // The source's hand as the partner sees it, and the partner's skin as we do.
    const Transform wrist = moved(from.world()[ours_.source.shape.arm(side).palm.node],
                                  ours_.source, theirs_.source, glm::conjugate(turn_));
    const PosedHand hand(ours_.source, side, {&motion_.source_fingers, frame_}, wrist);
    const glm::vec3 palm =
        wrist.translation + wrist.rotation * ours_.source.shape.arm(side).palm.offset;
    const SourcePose other(theirs_.source, their_motion_.source[their_frame_],
                           {&their_motion_.source_fingers, their_frame_});
    const FrameView to = their_motion_.target[their_frame_];
    const glm::vec3 now = ours_.target.shape.arm(side).palm.in(motion_.target[frame_]);
    const float size = theirs_.source.size;
    const float ratio = hand_ratio(ours_, side, motion_.scale) * ours_.target.true_scale /
                        theirs_.target.true_scale;
    float evidence = 0.0F;
    const auto add = [&](float gap, const glm::vec3& place, float part_of_way) {
      evidence = std::max(evidence, 1.0F - smoothstep(kTouching * size, kApart * size, gap));
      const float weight = std::pow(1.0F + (std::max(gap, 0.0F) / (kTouching * size)), -4.0F);
      const glm::vec3 there = moved({place}, theirs_.target, ours_.target, turn_).translation;
      way += weight * glm::vec4(part_of_way * (there - now), 1.0F);
    };
    for (int index = 0; index < kPartCount; ++index) {
      const auto name = static_cast<BodyPart>(index);
      const std::optional<PartShape>& shape = theirs_.target.shape.part(name);
      if (!shape || !theirs_.source.shape.part(name)) continue;
      const float gap = hand.gap_to(other.part(name), kApart * size);
      if (gap >= kApart * size) continue;
      const float new_gap = their_motion_.scene.scale.y * firm_gap(gap, size);
      add(gap,
          matching_place(other.part(name), {*shape, to[shape->node]}, palm, gap, ratio, new_gap)
              .palm,
          1.0F);
    }
    for (const Side their_side : kSides) {
      const ArmShape& arm = theirs_.target.shape.arm(their_side);
      if (arm.probes.empty() || theirs_.source.shape.arm(their_side).probes.empty()) continue;
      const float gap = hand.gap_to(other.hand(their_side));
      if (gap >= kApart * size) continue;
      const float both = (ratio + hand_ratio(theirs_, their_side, their_motion_.scale)) / 2.0F;
      add(gap, arm.palm.in(to) + (both * (palm - other.palm(their_side))), share);
    }
    return evidence;
  }

 private:
  /// From one rig's space to another's, which has a floor and a unit of its own.
  static Transform moved(const Transform& world, const RigData& from, const RigData& to,
                         const glm::quat& turn) {
    const glm::vec3 over_floor = turn * (world.translation - (from.shape.floor * kUp));
    return {(over_floor * (from.true_scale / to.true_scale)) + (to.shape.floor * kUp),
            turn * world.rotation};
  }

  Setup ours_;
  Setup theirs_;
  const Motion& motion_;
  const Motion& their_motion_;
  glm::quat turn_;
  int frame_;
  int their_frame_;
};

}  // namespace

Partner::Partner(const SolverPlan& plan, const Motion& motion, const Setup& their_setup,
                 const Motion& their_motion, float turn, float share)
    : first_(motion.own.first) {
  for (const ArmPair& arm : plan.arms) {
    const Side side = arm.target.side;
    Hand hand{plan.setup.target.shape.arm(side).palm};
    for (int own = 0; own < motion.own.size(); ++own) {
      const Encounter encounter(plan.setup, motion, their_setup, their_motion, turn, own);
      hand.weights.push_back(touch_weight(plan.setup.settings, side) *
                             encounter.find(side, share, hand.ways.emplace_back(0.0F)));
      hand.palms.push_back(hand.palm.in(motion.target[first_ + own]));
    }
    if (std::ranges::max(hand.weights) == 0.0F) continue;
    hand.weights = envelope(hand.weights, kLeadSeconds * motion.per_second());
    // While they touch, each frame has its own way. Before and after, the nearest touch's holds.
    const std::vector<glm::vec4> around = blurred(hand.ways, kWaySeconds * motion.per_second());
    for (std::size_t own = 0; own < around.size(); ++own) hand.ways[own] += 0.1F * around[own];
    hands_.push_back(std::move(hand));
  }
}

void Partner::add_pins(int frame, std::vector<Pin>& pins) const {
  const int own = frame - first_;
  for (const Hand& hand : hands_) {
    const float weight = hand.weights[own];
    const glm::vec4& way = hand.ways[own];
    if (weight < 0.02F || !(way.w > 0.0F)) continue;
    const weights::Strength strength = weights::kPlantedHand.times(weight * weight);
    pins.push_back({.point = hand.palm,
                    .other = {kNoNode, hand.palms[own] + (glm::vec3(way) * (weight / way.w))},
                    .onto = strength,
                    .along = strength});
  }
}

}  // namespace understudy
