// Finds what the source moves on. The rig's own floor is believed until the clip shows another.

#include "math/statistics.h"
#include "retarget/kernels/tracking.h"
#include "retarget/scene/contact_limits.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/gait.h"
#include "retarget/scene/scene.h"
#include "rig/anatomy.h"

namespace understudy {

namespace {

// In leg lengths and seconds.
constexpr float kFaintestNoise = 0.002F;
/// How far a captured floor may drift from its usual level, and over how long.
constexpr float kMostDrift = 0.07F;
constexpr float kDriftSeconds = 0.8F;
/// What a guessed stance may hold a foot, or a paw, higher than it ever stands.
constexpr float kMostFootLift = 0.04F;
constexpr float kMostPawLift = 0.15F;

/// The deviation of white noise on the feet, or 0 where it is too faint to matter. Real motion has
/// next to no fourth difference in its quieter frames.
float measure_noise(const std::vector<SoleTrack>& soles, float size) {
  std::vector<float> wobbles;
  for (const SoleTrack& sole : soles) {
    const std::vector<glm::vec3> p = path_of(sole, &SoleSample::ball);
    for (std::size_t i = 4; i < p.size(); ++i) {
      wobbles.push_back(
          glm::length(p[i] + p[i - 4] - 4.0F * (p[i - 1] + p[i - 3]) + 6.0F * p[i - 2]));
    }
  }
  constexpr float kWobblePerDeviation = 6.4F;  // At the tenth percentile.
  const float noise = percentile(wobbles, 0.1F) / kWobblePerDeviation;
  return noise > kFaintestNoise * size ? noise : 0.0F;
}

/// The middle of the lowest well-filled cluster.
float lowest_level(std::vector<float> heights, float size) {
  const float low = percentile(heights, 0.15F);
  std::erase_if(heights, [&](float height) {
    return std::abs(height - low) > ContactLimits::kSameLevel * size;
  });
  return median(heights);
}

class GroundFinder {
 public:
  GroundFinder(const RigData& source, const Motion& motion)
      : source_(source), motion_(motion), size_(source.size), flies_(find_flight(source, motion)) {}

  Ground find() && {
    ground_.lifts.assign(motion_.soles.size(), 0.0F);
    if (motion_.soles.empty()) return std::move(ground_);
    ground_.noise = measure_noise(motion_.soles, size_);
    ground_.step = find_belt(source_, motion_, ground_.noise);

    std::vector<std::vector<float>> per_foot;
    std::vector<float> standing(motion_.frame_count(), INFINITY);
    for (const SoleTrack& sole : motion_.soles) {
      std::ranges::transform(standing, per_foot.emplace_back(standing_heights(sole)),
                             standing.begin(), std::ranges::min);
    }
    const std::optional<float> level = floor_level(standing);
    ground_.exists = level || is_over_own_floor(standing);
    if (!ground_.exists) ground_.step = glm::vec3(0.0F);
    if (!level) return std::move(ground_);

    std::vector<float> levels = wandering_levels(standing);
    if (levels.empty()) levels = drifting_levels(standing, *level);
    for (std::size_t foot = 0; foot < per_foot.size(); ++foot) {
      std::ranges::transform(per_foot[foot], levels, per_foot[foot].begin(), std::minus{});
      const std::optional<float> own = floor_level(per_foot[foot]);
      const float most = source_.shape.feet[foot].has_heel ? kMostFootLift : kMostPawLift;
      if (own && std::abs(*own) < most * size_) ground_.lifts[foot] = *own;
    }
    ground_.levels.assign(levels.begin() + motion_.own.first,
                          levels.begin() + motion_.own.last + 1);
    return std::move(ground_);
  }

 private:
  /// Per frame, the height of the sole while it stands still under a body that does not fly; else
  /// infinite.
  [[nodiscard]] std::vector<float> standing_heights(const SoleTrack& sole) const {
    std::vector<float> still =
        stillness(source_, motion_, ground_, path_of(sole, &SoleSample::ball));
    for (float& evidence : still) evidence = std::round(evidence);
    std::vector<float> heights(sole.size(), INFINITY);
    const float least =
        std::min(ContactLimits::kLeastSeconds * motion_.per_second(), 1.0F * motion_.own.size());
    for (const Span& run : runs_of(still)) {
      for (int frame = run.first; frame <= run.last && run.size() >= least; ++frame) {
        if (sole[frame].upright && flies_[frame] == 0) heights[frame] = sole[frame].ball.y;
      }
    }
    return heights;
  }

  [[nodiscard]] std::optional<float> floor_level(const std::vector<float>& standing) const {
    constexpr float kShortestClip = 0.5F;
    constexpr float kMostFrames = 0.6F;
    std::vector<float> all;
    std::vector<float> near_rest;
    for (int frame = motion_.own.first; frame <= motion_.own.last; ++frame) {
      if (std::isfinite(standing[frame])) all.push_back(standing[frame]);
      if (std::abs(standing[frame]) < ContactLimits::kNearFloor * size_)
        near_rest.push_back(standing[frame]);
    }
    if (!near_rest.empty()) return lowest_level(near_rest, size_);
    // A floor away from the rig's own needs more evidence, since a swimmer's feet pause too, and
    // stairs have many levels.
    const float level = lowest_level(all, size_);
    const auto on_it = std::ranges::count_if(
        all, [&](float height) { return std::abs(height - level) < kMostDrift * size_; });
    const bool stands = motion_.own.size() > kShortestClip * motion_.per_second() &&
                        on_it > kMostFrames * motion_.own.size();
    return stands ? std::optional(level) : std::nullopt;
  }

  /// Whether a body that never stands on the rig's floor lies on it, or climbs from it.
  [[nodiscard]] bool is_over_own_floor(const std::vector<float>& standing) const {
    constexpr float kDeepest = 0.1F;
    constexpr float kClimbingFrames = 0.5F;
    std::vector<float> lowest;
    for (const FrameView world : motion_.source) {
      float height = INFINITY;
      for (const Chain& chain : source_.mapping.chains) {
        const ChainRole role = chain.role;
        if (role == ChainRole::Other || role == ChainRole::Tail || role == ChainRole::Finger)
          continue;
        for (const int joint : chain.joints) height = std::min(height, world[joint].translation.y);
      }
      lowest.push_back((height - source_.shape.floor) / size_);
    }
    const float low = percentile(lowest, 0.1F);
    const auto stands = std::ranges::count_if(standing, [](float at) { return std::isfinite(at); });
    return (low > -kDeepest && low < ContactLimits::kNearFloor) ||
           stands > kClimbingFrames * motion_.frame_count();
  }

  /// Captured floors tilt and drift, so the level follows the steps taken near it.
  [[nodiscard]] std::vector<float> drifting_levels(const std::vector<float>& standing,
                                                   float level) const {
    constexpr float kInertia = 0.03F;  // The weight of a frame without a step.
    constexpr int kRounds = 2;         // The second finds the steps that have drifted furthest.
    std::vector<float> levels(standing.size(), level);
    for (int round = 0; round < kRounds; ++round) {
      std::vector<glm::vec2> evidence(standing.size(), {0.0F, kInertia});
      for (std::size_t frame = 0; frame < standing.size(); ++frame) {
        const float off = standing[frame] - levels[frame];
        if (std::abs(off) < kMostDrift * size_) evidence[frame] = {off, 1.0F};
      }
      evidence = blurred(std::move(evidence), kDriftSeconds * motion_.per_second());
      for (std::size_t frame = 0; frame < standing.size(); ++frame)
        levels[frame] += evidence[frame].x / evidence[frame].y;
    }
    return levels;
  }

  /// Inertial and video capture may lose the floor altogether: the feet hardly ever hold still, and
  /// the body wanders up and down. Then the lowest that they come in each moment is the floor.
  [[nodiscard]] std::vector<float> wandering_levels(const std::vector<float>& standing) const {
    constexpr float kShortestClip = 3.0F;
    constexpr float kMoment = 0.25F;
    // A run's level varies less than the first, and that of a flight or a climb more than the
    // second.
    constexpr float kLeastWander = 0.15F;
    constexpr float kMostWander = 0.7F;
    const auto stands = std::ranges::count_if(standing, [](float at) { return std::isfinite(at); });
    if (motion_.own.size() < kShortestClip * motion_.per_second() ||
        stands > motion_.frame_count() / 4)
      return {};
    std::vector<float> levels(standing.size(), -INFINITY);
    for (const SoleTrack& sole : motion_.soles) {
      for (std::size_t frame = 0; frame < levels.size(); ++frame)
        levels[frame] = std::max(levels[frame], -sole[frame].lowest());
    }
    levels = envelope(levels, kMoment * motion_.per_second());
    for (float& level : levels) level = -level;
    const auto [low, high] = std::ranges::minmax(levels);
    if (high - low < kLeastWander * size_ || high - low > kMostWander * size_) return {};
    return levels;
  }

  const RigData& source_;
  const Motion& motion_;
  float size_;
  Flags flies_;
  Ground ground_;
};

}  // namespace

Ground find_ground(const RigData& source, const Motion& motion) {
  return GroundFinder(source, motion).find();
}

void stand_on(const RigData& source, Ground ground, Motion& motion) {
  if (motion.soles.empty()) motion.soles = track_soles(source, motion.source);
  std::vector<float> levels(motion.frame_count());
  std::ranges::copy(ground.levels, levels.begin() + motion.own.first);
  repeat_loop(levels, motion);
  raise_body(motion.source, levels, -1.0F);
  for (std::size_t foot = 0; foot < motion.soles.size(); ++foot) {
    for (std::size_t frame = 0; frame < levels.size(); ++frame) {
      SoleSample& sole = motion.soles[foot][frame];
      sole.heel.y -= levels[frame] + ground.lifts[foot];
      sole.ball.y -= levels[frame] + ground.lifts[foot];
    }
  }
  motion.ground = std::move(ground);
}

Footing find_footing(const RigData& source, Motion& motion) {
  motion.soles = track_soles(source, motion.source);
  stand_on(source, find_ground(source, motion), motion);
  return {motion.ground, detect_contacts(source, motion)};
}

}  // namespace understudy
