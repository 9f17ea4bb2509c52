// The goals of the hands and of what rests on the floor, going by the past alone.

#include "retarget/live/memory.h"

namespace understudy {

namespace {

/// Seconds in which a touch sets in or ends, and over which speeds and the hands' fit are taken.
constexpr float kTouchLag = 0.06F;
constexpr float kSpeedLag = 0.05F;
constexpr float kFitLag = 0.1F;
constexpr float kFaintest = 0.02F;

class LiveTouches {
 public:
  LiveTouches(LiveMemory& memory, float seconds, FrameView from, FrameView to)
      : memory_(memory),
        plan_(memory.plan->solver),
        seconds_(seconds),
        from_(plan_.setup.source, from),
        to_(to),
        aims_(plan_.setup, plan_.arms, memory.scale),
        touch_share_(share(kTouchLag)) {}

  void rest() {
    const Setup& setup = plan_.setup;
    float ground = 0.0F;
    if (!memory_.feet.empty())
      ground = std::ranges::min(memory_.feet, {}, &HeldFoot::ground).ground;
    for (std::size_t i = 0; i < kRestingParts.size(); ++i) {
      const BodyPart part = kRestingParts[i];
      if (!plan_.shares(part)) continue;
      float& weight = memory_.touches.on_floor[i];
      if (!follow(weight, from_.on_floor(part))) continue;
      memory_.rests.push_back(rest_on_floor(setup, memory_.scale, part, weight, from_));
      memory_.rests.back().height += ground;
    }
  }

  void touch_body(const ArmPair& arm) {
    const Side side = arm.target.side;
    const float placed = from_.is_placed(arm.source);
    const std::array parts = touched_parts(side);
    std::array<Touched, kTouchedParts> touched;
    std::size_t count = 0;
    for (int i = 0; i < kTouchedParts; ++i) {
      if (!plan_.shares(parts[i])) continue;
      auto& [palm, speed, weight] = memory_.touches.on_body[index_of(side)][i];
      const PosedPart part = from_.part(parts[i]);
      const glm::vec3 was = std::exchange(palm, part.to_hull(from_.palm(side)));
      if (!memory_.fresh && seconds_ > 0.0F)
        speed = glm::mix(speed, glm::distance(was, palm) / seconds_, share(kSpeedLag));
      const bool may_touch = placed > 0.0F && from_.is_near(from_.palm(side), side, parts[i]);
      if (follow(weight, may_touch ? placed * from_.on_body(side, part, speed) : 0.0F))
        touched[count++] = {parts[i], weight};
    }
    aims_.pin_to_body(side, std::span(touched).first(count), from_, to_, memory_.pins);
  }

  void join_hands() {
    const Settings& settings = plan_.setup.settings;
    const float both =
        std::min(touch_weight(settings, Side::Left), touch_weight(settings, Side::Right));
    // A clap is over in a step or two, so this one does not ease in.
    float& meeting = memory_.touches.meeting;
    const float evidence = from_.hands_meet();
    meeting = std::max(meeting, evidence);
    HandFit& fit = memory_.touches.fit;
    if (!follow(meeting, evidence) || both == 0.0F) {
      fit = {};
      return;
    }
    const HandFit now = aims_.fit(from_, to_, {});
    fit = {glm::mix(fit.sum, now.sum, share(kFitLag)),
           glm::mix(fit.weight, now.weight, share(kFitLag))};
    memory_.pins.push_back(aims_.pin_together(fit, both * meeting, from_, to_));
  }

  void grip(float scale) { memory_.pins.push_back(aims_.pin_to_prop(scale, 1.0F, from_, to_)); }

 private:
  [[nodiscard]] float share(float lag) const {
    return memory_.fresh ? 1.0F : easing(seconds_, lag);
  }

  /// Eases `weight` towards `evidence`, and returns whether any is left.
  bool follow(float& weight, float evidence) const {
    weight = glm::mix(weight, evidence, touch_share_);
    if (weight < kFaintest && evidence == 0.0F) weight = 0.0F;
    return weight > 0.0F;
  }

  LiveMemory& memory_;
  const SolverPlan& plan_;
  float seconds_;
  SourcePose from_;
  FrameView to_;
  HandAims aims_;
  float touch_share_;
};

}  // namespace

void plan_live_touches(LiveMemory& memory, float seconds, FrameView from, FrameView to) {
  const SolverPlan& plan = memory.plan->solver;
  if (memory.fresh) memory.touches = {};
  LiveTouches touches(memory, seconds, from, to);
  if (plan.setup.settings.floor > 0.0F && !plan.feet.empty()) touches.rest();
  if (const std::optional<float> scale = memory.plan->props.grip()) return touches.grip(*scale);
  if (plan.setup.settings.touch == 0.0F) return;
  for (const ArmPair& arm : plan.arms) touches.touch_body(arm);
  if (plan.arms.size() == 2) touches.join_hands();
}

}  // namespace understudy
