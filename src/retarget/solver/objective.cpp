#include "retarget/solver/objective.h"

namespace understudy {

Objective::Objective(const SolverPlan& plan)
    : plan_(&plan),
      pose_(plan.setup.target, plan.linkage),
      equations_(plan.linkage.block_count()) {}

[[gnu::flatten]] float Objective::step(const Goals& goals, const Tie& tie, float damping,
                                       std::span<Block> corrections) {
  constexpr float kLongestStep = 0.5F;  // Radians; slopes say little of what lies further off.
  pose_.correct(corrections);
  equations_.clear();
  const float firmness = 1.0F + tie.stiffness + damping;
  const int count = plan_->linkage.block_count();
  for (int block = 0; block < count; ++block) {
    const Block& now = corrections[block];
    const Block reach = now / plan_->linkage.ranges()[block];
    const Block strain(glm::vec3(glm::dot(glm::vec3(reach), glm::vec3(reach))), reach.w * reach.w);
    const Block tied = tie.stiffness * plan_->linkage.tie_of(block);
    const Block pull = (tied * (tie.corrections[block] - now)) - ((1.0F + strain) * now);
    const Block stiffness = 1.0F + damping + tied + (3.0F * strain);
    equations_.add_spring(block, stiffness * plan_->linkage.stiffness()[block],
                          pose_.to_step(block, pull / stiffness));
  }
  const Trial trial{*plan_, goals, pose_, corrections, equations_, firmness};
  add_feet(trial);
  add_limits(trial);
  add_supports(trial);
  add_pins(trial);
  add_wrists(trial);
  add_collisions(trial);

  const std::span<const Block> step = equations_.solve();
  float longest = 0.0F;
  for (const Block& part : step) {
    const float squared = glm::dot(part, part);
    if (!std::isfinite(squared)) return 0.0F;
    longest = std::max(longest, squared);
  }
  longest = std::sqrt(longest);
  const float share = kLongestStep / std::max(longest, kLongestStep);
  for (int block = 0; block < count; ++block)
    corrections[block] += pose_.to_change(block, share * step[block]);
  return longest;
}

[[gnu::flatten]] void Objective::write(std::span<const Block> corrections, const Frame& frame) {
  pose_.correct(corrections);
  pose_.write(frame);
}

}  // namespace understudy
