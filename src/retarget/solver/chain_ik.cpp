#include "retarget/solver/chain_ik.h"

#include <algorithm>

#include "math/math.h"
#include "rig/anatomy.h"

namespace understudy {

std::vector<glm::vec3> bending_habits(std::span<const int> joints, const Frames& poses) {
  std::vector<glm::vec3> habits(joints.size(), glm::vec3(0.0F));
  for (std::size_t i = 1; i + 1 < joints.size(); ++i) {
    for (const FrameView world : poses) {
      habits[i] += glm::conjugate(world[joints[i - 1]].rotation) *
                   glm::cross(offset_between(world, joints[i - 1], joints[i]),
                              offset_between(world, joints[i], joints[i + 1]));
    }
    habits[i] = unit_or(habits[i], glm::vec3(0.0F));
  }
  return habits;
}

void reach_with_chain(std::span<const int> joints, std::span<const glm::vec3> habits,
                      const Frame& world, const glm::vec3& goal) {
  constexpr std::size_t kMostBones = 16;
  constexpr float kHabit = 25.0F * kDegree;
  joints = joints.last(std::min(joints.size(), kMostBones));
  habits = habits.last(joints.size());
  // Per bone: where it points, and the rotation vector from the bone before it.
  std::array<glm::vec3, kMostBones> bones{};
  std::array<glm::vec3, kMostBones> bends{};
  const std::size_t count = joints.size() - 1;
  float sharpest = 0.0F;
  for (std::size_t i = 0; i < count; ++i) {
    bones[i] = offset_between(world, joints[i], joints[i + 1]);
    if (i == 0) continue;
    const float angle = angle_between(bones[i - 1], bones[i]);
    bends[i] = angle * unit_or(glm::cross(bones[i - 1], bones[i]), kLeft);
    sharpest = std::max(sharpest, angle);
  }
  const auto reach_at = [&](float change) {
    glm::vec3 end(0.0F);
    for (std::size_t i = count; i-- > 0;) {
      end = from_rotation_vector(change * bends[i]) * (bones[i] + end);
    }
    return glm::length(end);
  };

  // Each joint rotates by `change` times its bend; the reach shrinks as that grows.
  const float wanted = glm::distance(goal, world[joints.front()].translation);
  const bool closes = wanted < reach_at(0.0F);
  for (std::size_t i = 1; closes && i < count; ++i)
    bends[i] += kHabit * (world[joints[i - 1]].rotation * habits[i]);
  float low = closes ? 0.0F : -0.92F;
  float high =
      closes ? std::clamp(((165.0F * kDegree) - sharpest) / (sharpest + kHabit), 0.0F, 3.0F) : 0.0F;
  for (int halving = 0; halving < 16; ++halving) {
    const float middle = (low + high) / 2.0F;
    (reach_at(middle) > wanted ? low : high) = middle;
  }
  for (std::size_t i = count - 1; i > 0; --i) {
    world.rotate(joints[i], from_rotation_vector((low + high) / 2.0F * bends[i]));
  }
  world.rotate(joints.front(), arc(offset_between(world, joints.front(), joints.back()),
                                   goal - world[joints.front()].translation));
}

}  // namespace understudy
