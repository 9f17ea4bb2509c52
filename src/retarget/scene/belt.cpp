// Tells a walk or a run on the spot from feet that merely move.

#include "math/statistics.h"
#include "retarget/scene/contact_limits.h"
#include "retarget/scene/gait.h"
#include "rig/anatomy.h"

namespace understudy {

namespace {

// In leg lengths and seconds.
constexpr float kLowBand = 0.015F;  ///< A foot this near to its usual lowest is down.
constexpr float kSlowestBelt = 0.1F;
/// Shares: of the belt's speed, by which a foot's may differ; of the steps, that must agree; and of
/// the belt's way, that the hips may go.
constexpr float kTolerance = 0.4F;
constexpr float kAgreeing = 0.55F;
constexpr float kMostTravel = 0.3F;
/// No gait has both feet off the ground for longer.
constexpr float kLongestFlight = 0.7F;

}  // namespace

glm::vec3 find_belt(const RigData& source, const Motion& motion, float noise) {
  const Span& own = motion.own;
  const glm::vec3 none(0.0F);
  std::vector<std::pair<int, glm::vec3>> downs;
  std::vector<glm::vec3> steps;
  std::vector<glm::vec3> per_foot;
  for (const SoleTrack& sole : motion.soles) {
    std::vector<float> heights(sole.size());
    std::ranges::transform(sole, heights.begin(), [](const SoleSample& at) { return at.ball.y; });
    const float low = percentile(heights, 0.1F) + (kLowBand * source.size) + noise;
    std::vector<glm::vec3> its;
    for (int frame = own.first; frame < own.last; ++frame) {
      if (std::max(heights[frame], heights[frame + 1]) > low) continue;
      downs.emplace_back(frame,
                         its.emplace_back(horizontal(sole[frame + 1].ball - sole[frame].ball)));
    }
    if (!its.empty()) per_foot.push_back(median(its));
    steps.insert(steps.end(), its.begin(), its.end());
  }
  const glm::vec3 step = median(steps);
  const float length = glm::length(step);
  const auto agrees = [&](const glm::vec3& other) {
    return glm::distance(other, step) < (kTolerance * length) + (2.0F * noise);
  };
  const glm::vec3 travel = hip_centre(source.mapping, motion.source[own.last]) -
                           hip_centre(source.mapping, motion.source[own.first]);
  if (length * motion.per_second() < kSlowestBelt * source.size ||
      glm::length(travel) > kMostTravel * length * static_cast<float>(own.size()) ||
      per_foot.size() < 2 || !std::ranges::all_of(per_foot, agrees) ||
      std::ranges::count_if(steps, agrees) <= kAgreeing * std::ssize(steps))
    return none;

  // The belt must be what holds the body up, all through the clip.
  Flags unheld(own.size(), 1);
  for (const auto& [frame, moved] : downs) {
    if (agrees(moved)) unheld[frame - own.first] = unheld[frame - own.first + 1] = 0;
  }
  int lapses = 0;
  for (const Span& run : runs_of(unheld))
    lapses += run.size() > kLongestFlight * motion.per_second() ? run.size() : 0;
  return 3 * lapses > own.size() ? none : step;
}

}  // namespace understudy
