#include "understudy/live.h"

#include "base/fail.h"
#include "math/simd/series.h"
#include "retarget/live/memory.h"

namespace understudy {

LivePlan::LivePlan(const Rig& source, const Rig& target, const Settings& chosen, int delay_steps)
    : RetargetPlan(source, target, chosen), delay(delay_steps) {
  constexpr int kLongestDelay = 60;
  if (delay < 0 || delay > kLongestDelay) {
    fail(ErrorKind::Usage, "the delay is {} steps, but must be from 0 to {}", delay, kLongestDelay);
  }
  for (const TwistSegment& segment : bake.twist.segments) {
    spread.push_back(!source_animates(setup, pairing, segment, Frames(transfer.source.rows, 0)));
  }
}

LiveMemory::LiveMemory(std::shared_ptr<const LivePlan> made_for)
    : plan(std::move(made_for)),
      rolls(plan->bake.twist.gauges.size()),
      footfalls(plan->setup.source, plan->delay),
      feet(plan->solver.feet.size()),
      foot_goals(feet.size()),
      corrections(plan->solver.linkage.block_count()),
      angles(rolls.size()),
      scales(plan->transfer.source.steps.size() * 3),
      target(static_cast<std::size_t>(plan->bake.row_count) * kRowNumbers),
      soles(plan->setup.source.shape.feet.size()),
      first_world(plan->setup.source.reference),
      objective(plan->solver),
      earlier(corrections) {
  rests.reserve(kRestingParts.size());
  pins.reserve((2 * kTouchedParts) + 3);  // Hand IK, and the hands together.
  waiting.assign(plan->delay + 1,
                 {.world = std::vector<float>(plan->transfer.source.steps.size() * kRowNumbers),
                  .local = plan->delay > 0 ? first_world : Pose()});
}

LiveState::LiveState(std::unique_ptr<LiveMemory> memory) : memory_(std::move(memory)) {}
LiveState::LiveState(LiveState&&) noexcept = default;
LiveState& LiveState::operator=(LiveState&&) noexcept = default;
LiveState::~LiveState() = default;

void LiveState::reset() noexcept {
  if (memory_) memory_->fresh = true;
}

void LiveState::set_ground(const LiveGround* ground) noexcept {
  if (memory_) memory_->ground = ground;
}

LiveRetargeter::LiveRetargeter(const Rig& source, const Rig& target, const Settings& settings,
                               int delay_steps)
    : plan_(std::make_shared<LivePlan>(source, target, settings, delay_steps)) {}

LiveState LiveRetargeter::make_state() const {
  return LiveState(std::make_unique<LiveMemory>(plan_));
}

LiveStatus LiveRetargeter::step(LiveState& state, float seconds, std::span<const Transform> source,
                                std::span<Transform> target) const noexcept {
  if (!state.memory_ || state.memory_->plan != plan_) return LiveStatus::WrongState;
  if (source.size() != plan_->setup.source.skeleton.nodes.size() ||
      target.size() != plan_->setup.target.skeleton.nodes.size()) {
    return LiveStatus::WrongSize;
  }
  if (!std::isfinite(seconds) || seconds < 0.0F || !all_ordinary(as_floats(source)))
    return LiveStatus::BadNumber;
  step_live(*state.memory_, seconds, source, target);
  return LiveStatus::Done;
}

LiveStatus LiveRetargeter::step(std::span<LiveState> states, float seconds,
                                std::span<const Transform> sources,
                                std::span<Transform> targets) const noexcept {
  const std::size_t theirs = plan_->setup.source.skeleton.nodes.size();
  const std::size_t ours = plan_->setup.target.skeleton.nodes.size();
  if (sources.size() != states.size() * theirs || targets.size() != states.size() * ours) {
    return LiveStatus::WrongSize;
  }
  LiveStatus first_failure = LiveStatus::Done;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const LiveStatus status = step(states[i], seconds, sources.subspan(i * theirs, theirs),
                                   targets.subspan(i * ours, ours));
    if (first_failure == LiveStatus::Done) first_failure = status;
  }
  return first_failure;
}

}  // namespace understudy
