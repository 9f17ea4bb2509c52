#include "math/statistics.h"
#include "retarget/kernels/tracking.h"
#include "retarget/scene/contact_limits.h"
#include "retarget/scene/scene.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

/// The deviation of white noise on the feet, or 0 where it is too faint to matter. Real motion has
/// next to no fourth difference in its quieter frames.
float measure_noise(const std::vector<SoleTrack>& soles, float size) {
  std::vector<float> wobbles;
  for (const SoleTrack& sole : soles) {
    const std::vector<glm::vec3>& p = sole.ball;
    for (std::size_t i = 4; i < p.size(); ++i) {
      wobbles.push_back(
          glm::length(p[i] + p[i - 4] - 4.0F * (p[i - 1] + p[i - 3]) + 6.0F * p[i - 2]));
    }
  }
  constexpr float kWobblePerDeviation = 6.4F;  // At the tenth percentile.
  const float noise = percentile(wobbles, 0.1F) / kWobblePerDeviation;
  return noise > 0.002F * size ? noise : 0.0F;
}

/// The floor's motion each frame, if both feet are carried along alike under hips that stay put.
glm::vec3 treadmill_step(const RigData& source, const Motion& motion,
                         const std::vector<SoleTrack>& soles) {
  std::vector<glm::vec3> steps;
  std::vector<glm::vec3> per_foot;
  for (const SoleTrack& sole : soles) {
    std::vector<float> heights;
    heights.reserve(sole.ball.size());
    for (const glm::vec3& position : sole.ball) heights.push_back(position.y);
    const float low = percentile(heights, 0.1F) + (0.015F * source.size) + motion.ground.noise;
    std::vector<glm::vec3> own;
    for (int frame = motion.own.first; frame < motion.own.last; ++frame) {
      if (std::max(heights[frame], heights[frame + 1]) > low) continue;
      own.push_back(horizontal(sole.ball[frame + 1] - sole.ball[frame]));
    }
    if (!own.empty()) per_foot.push_back(median(own));
    steps.insert(steps.end(), own.begin(), own.end());
  }
  const glm::vec3 step = median(steps);
  const float length = glm::length(step);
  const auto agrees = [&](const glm::vec3& other) {
    return glm::distance(other, step) < (0.4F * length) + (2.0F * motion.ground.noise);
  };
  const glm::vec3 travel = hip_centre(source.mapping, motion.source[motion.own.last]) -
                           hip_centre(source.mapping, motion.source[motion.own.first]);
  const bool stays = glm::length(travel) < 0.3F * length * static_cast<float>(motion.own.size());
  const bool carried = per_foot.size() >= 2 && std::ranges::all_of(per_foot, agrees) &&
                       std::ranges::count_if(steps, agrees) > std::ssize(steps) * 11 / 20;
  const bool brisk = length * motion.per_second() > 0.1F * source.size;
  return stays && carried && brisk ? step : glm::vec3(0.0F);
}

/// Per frame, the height of the lowest sole that stands still; infinite if there is none.
std::vector<float> standing_heights(const RigData& source, const Motion& motion,
                                    std::span<const SoleTrack> soles) {
  std::vector<float> heights(motion.source.size(), INFINITY);
  for (const SoleTrack& sole : soles) {
    for (const Span& run : runs_of(find_still(source, motion, sole.ball))) {
      if (run.size() <
          std::min(ContactLimits::kLeastSeconds * motion.per_second(), 1.0F * motion.own.size()))
        continue;
      for (int frame = run.first; frame <= run.last; ++frame) {
        if (sole.upright[frame] > 0.0F)
          heights[frame] = std::min(heights[frame], sole.ball[frame].y);
      }
    }
  }
  return heights;
}

/// The middle of the lowest well-filled cluster.
float lowest_level(std::vector<float> heights, float size) {
  const float low = percentile(heights, 0.15F);
  std::erase_if(heights, [&](float height) { return std::abs(height - low) > 0.04F * size; });
  return median(heights);
}

std::optional<float> floor_level(const Motion& motion, const std::vector<float>& standing,
                                 float size) {
  std::vector<float> all;
  std::vector<float> near_rest;
  for (int frame = motion.own.first; frame <= motion.own.last; ++frame) {
    if (std::isfinite(standing[frame])) all.push_back(standing[frame]);
    if (std::abs(standing[frame]) < 0.15F * size) near_rest.push_back(standing[frame]);
  }
  if (!near_rest.empty()) return lowest_level(near_rest, size);
  // A floor away from the rig's own needs more evidence, since a swimmer's feet pause too.
  const bool stands = motion.own.size() > 0.5F * motion.per_second() &&
                      std::ssize(all) > motion.own.size() * 6 / 10;
  return stands ? std::optional(lowest_level(all, size)) : std::nullopt;
}

/// Whether a body that never stands lies, sits or crawls on the rig's own floor.
bool rests_on_floor(const RigData& source, const Motion& motion) {
  std::vector<float> lowest;
  for (const FrameView world : motion.source) {
    float height = INFINITY;
    for (const Chain& chain : source.mapping.chains) {
      const ChainRole role = chain.role;
      if (role == ChainRole::Other || role == ChainRole::Tail || role == ChainRole::Finger)
        continue;
      for (const int joint : chain.joints) height = std::min(height, world[joint].translation.y);
    }
    lowest.push_back((height - source.shape.floor) / source.size);
  }
  const float low = percentile(lowest, 0.1F);
  return low > -0.1F && low < 0.15F;
}

/// Captured floors tilt and drift, so the level follows the steps taken near it.
std::vector<float> drifting_level(const Motion& motion, const std::vector<float>& standing,
                                  float level, float size) {
  std::vector<glm::vec2> evidence;
  for (const float height : standing) {
    const bool on_floor = std::abs(height - level) < 0.07F * size;
    evidence.emplace_back(on_floor ? height - level : 0.0F, on_floor ? 1.0F : 0.03F);
  }
  std::vector<float> levels;
  for (const glm::vec2& mean : blurred(evidence, 0.8F * motion.per_second())) {
    levels.push_back(level + (mean.x / mean.y));
  }
  return levels;
}

/// Inertial and video capture may lose the floor altogether: the feet hardly ever hold still, and
/// the body wanders up and down. Then the lowest that they come in each moment is the floor.
std::optional<std::vector<float>> wandering_level(const Motion& motion,
                                                  const std::vector<SoleTrack>& soles,
                                                  const std::vector<float>& standing, float size) {
  const auto stands =
      std::ranges::count_if(standing, [](float height) { return std::isfinite(height); });
  if (motion.own.size() < 3.0F * motion.per_second() || stands > motion.frame_count() / 4)
    return std::nullopt;
  std::vector<float> levels(standing.size(), -INFINITY);
  for (const SoleTrack& sole : soles) {
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      levels[frame] = std::max(levels[frame], -sole.lowest(frame));
    }
  }
  levels = envelope(levels, 0.25F * motion.per_second());
  for (float& level : levels) level = -level;
  const auto [low, high] = std::ranges::minmax(levels);
  // A run's level varies less than this, and that of a flight or a climb more.
  const bool wanders = high - low > 0.15F * size && high - low < 0.7F * size;
  return wanders ? std::optional(levels) : std::nullopt;
}

template <typename Drop>
void lower_sole(SoleTrack& sole, const Drop& drop) {
  for (int frame = 0; frame < std::ssize(sole.ball); ++frame) {
    sole.heel[frame].y -= drop(frame);
    sole.ball[frame].y -= drop(frame);
  }
}

}  // namespace

void find_ground(const RigData& source, Motion& motion) {
  Ground& ground = motion.ground;
  ground.lifts.assign(source.shape.feet.size(), 0.0F);
  std::vector<SoleTrack>& soles = motion.soles;
  for (const Foot& foot : source.shape.feet)
    soles.push_back(track_sole(source, motion.source, foot));
  if (soles.empty()) return;
  ground.noise = measure_noise(soles, source.size);
  ground.step = treadmill_step(source, motion, soles);

  const std::vector<float> standing = standing_heights(source, motion, soles);
  const auto level = floor_level(motion, standing, source.size);
  ground.exists = level || rests_on_floor(source, motion);
  if (!ground.exists) ground.step = glm::vec3(0.0F);
  if (!level) return;
  auto levels = wandering_level(motion, soles, standing, source.size);
  if (!levels) levels = drifting_level(motion, standing, *level, source.size);
  raise_body(motion.source, *levels, -1.0F);
  for (SoleTrack& sole : soles) lower_sole(sole, [&](int frame) { return (*levels)[frame]; });

  // A guessed stance may hold one foot, or an animal's front pair, higher than it ever stands.
  for (std::size_t foot = 0; foot < soles.size(); ++foot) {
    const auto own =
        floor_level(motion, standing_heights(source, motion, {&soles[foot], 1}), source.size);
    const float most = (source.shape.feet[foot].has_heel ? 0.04F : 0.15F) * source.size;
    if (own && std::abs(*own) < most) ground.lifts[foot] = *own;
    lower_sole(soles[foot], [&](int) { return ground.lifts[foot]; });
  }
}

}  // namespace understudy
