// Hands rest on the floor, and hold still on it, where the source's do.
#include "retarget/cycle.h"
#include "retarget/hand_links.h"
#include "retarget/soles.h"

namespace understudy {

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
    on_ground.reserve(count);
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
