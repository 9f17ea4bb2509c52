// Hands rest on the floor, and hold still on it, where the source's do.
#if defined(UNDERSTUDY_HAND_ON_FLOOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_HAND_ON_FLOOR_INL_H
#undef UNDERSTUDY_HAND_ON_FLOOR_INL_H
#else
#define UNDERSTUDY_HAND_ON_FLOOR_INL_H
#endif

#include "retarget/kernels/tracking.h"
#include "retarget/scene/cycle.h"
#include "retarget/solver/terms/hand_goal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// Per frame, the way to the palm's anchor in x and z, and in y how firmly it is held.
inline std::vector<glm::vec3> floor_pulls(const Setup& setup, Side side, const Holds& holds,
                                          const Motion& motion) {
  std::vector<glm::vec3> pulls(motion.frame_count(), glm::vec3(0.0F));
  const std::vector<Span> spans = runs_of(holds.ball);
  if (spans.empty()) return pulls;
  std::vector<glm::vec3> on_ground =
      understudy::track_point(motion.target, setup.target.shape.arm(side).palm);
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    on_ground[frame] -= motion.scene.scale * motion.ground.step * static_cast<float>(frame);
  }
  const PlantSettings& plant = setup.settings.plant;
  for (const Span& span : spans) {
    const glm::vec3 anchor = typical(on_ground, span, motion);
    for (int frame = span.first; frame <= span.last; ++frame) {
      pulls[frame] = plant.weight * (understudy::horizontal(anchor - on_ground[frame]) + kUp);
    }
  }
  fade_between(pulls, spans, plant.blend_seconds * motion.per_second());
  return pulls;
}

inline void add_floor_goals(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                            HandGoals& goals) {
  const auto& [source, target, settings] = setup;
  if (!motion.ground.exists || settings.floor == 0.0F) return;
  for (int arm = 0; arm < std::ssize(arms); ++arm) {
    const Side side = arms[arm].target.side;
    const Chain* chain = find_chain(source.mapping, ChainRole::Arm, side);
    if (chain == nullptr) continue;
    const Holds& holds = motion.holds[chain - source.mapping.chains.data()];
    const std::vector<glm::vec3> pulls = floor_pulls(setup, side, holds, motion);
    ArmBalls theirs(source, motion.source_fingers, side);
    ArmBalls ours(target, motion.target_fingers, side);
    for (int at = 0; at < motion.frame_count(); at += kLanes) {
      const Real support = load(holds.height, at);
      const Real gap = hand_height(source, theirs, motion.source[at], at) - support;
      const Real low = (1.0F - smoothstep(0.05F, 0.25F, gap / source.size)) *
                       smoothstep(-0.3F, -0.15F, gap / source.size);
      const Vec pull = load(pulls, at) * settings.floor;
      const Real held = max(pull.y, 0.0F);
      const Real resting = max(settings.floor * low, held);
      if (!any(resting > 0.0F)) continue;
      const Poses world = motion.target[at];
      const Real height = motion.scale * (support + ((1.0F - held) * firm_gap(gap, source.size)));
      const Vec firm(held, resting, held);
      goals.at(at).push_back(
          {.arm = arm,
           .other = world.position_of(ours.shape().palm),
           .wanted = {pull.x, resting * (height - hand_height(target, ours, world, at)), pull.z},
           .weight = firm * firm * firm,
           .normal = glm::vec3(0.0F)});
    }
  }
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
