#include <algorithm>

#include "base/slots.h"
#include "math/math.h"
#include "math/statistics.h"
#include "rig/pose/pose.h"

namespace understudy {

std::optional<glm::vec3> bend_axis(const Limb& limb, std::span<const Pose> samples) {
  glm::vec3 sum(0.0F);
  float total = 0.0F;
  for (const Pose& world : samples) {
    const glm::vec3 normal = glm::cross(unit_or(offset_between(world, limb.upper, limb.lower), kUp),
                                        unit_or(offset_between(world, limb.lower, limb.end), kUp));
    const float sine = glm::length(normal);
    if (sine < std::sin(15.0F * kDegree)) continue;
    sum += glm::conjugate(world[limb.upper].rotation) * normal * sine;
    total += sine * sine;
  }
  if (total == 0.0F || glm::length(sum) < 0.85F * total) return std::nullopt;
  return glm::normalize(sum);
}

std::vector<const Pose*> flat_frames(const Mapping& mapping, const Chain& leg,
                                     std::span<const Pose> samples) {
  const int foot = foot_of(mapping, leg);
  std::vector<const Pose*> frames;
  for (const Pose& world : samples) {
    const glm::vec3 to_hip = offset_between(world, foot, leg.joints.front());
    if (angle_between(to_hip, kUp) < 35.0F * kDegree) frames.push_back(&world);
  }
  // Heel strike lifts the toes and push-off lifts the ankle, so their sum is least when flat.
  std::ranges::stable_sort(frames, {}, [&](const Pose* world) {
    return (*world)[foot].translation.y + (*world)[leg.joints.back()].translation.y;
  });
  frames.resize((frames.size() + 3) / 4);
  return frames;
}

std::optional<float> standing_height(const Mapping& mapping, std::span<const Pose> samples) {
  std::vector<float> heights;
  for (const Side side : kSides) {
    const Chain* leg = find_chain(mapping, ChainRole::Leg, side);
    if (leg == nullptr) continue;
    for (const Pose* world : flat_frames(mapping, *leg, samples)) {
      heights.push_back((*world)[foot_of(mapping, *leg)].translation.y);
    }
  }
  if (heights.empty()) return std::nullopt;
  // Feet that only pass a level above the origin's are in the air, or on a ladder.
  constexpr float kSameLevel = 0.03F;  // Leg lengths.
  constexpr float kHighestAnkle = 0.25F;
  constexpr float kLeastFrames = 0.3F;
  const float level = median(heights);
  const float size = leg_length(mapping, samples.front());
  const auto stands = std::ranges::count_if(samples, [&](const Pose& world) {
    return std::ranges::any_of(kSides, [&](Side side) {
      const Chain* leg = find_chain(mapping, ChainRole::Leg, side);
      return leg != nullptr &&
             std::abs(world[foot_of(mapping, *leg)].translation.y - level) < kSameLevel * size;
    });
  });
  if (level > kHighestAnkle * size && stands < kLeastFrames * std::ssize(samples))
    return std::nullopt;
  return level;
}

}  // namespace understudy
