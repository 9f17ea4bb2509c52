// The 17 joints of Human3.6M, which most estimators of poses from video give.
#pragma once
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace understudy::smpl::human36m {

enum Joint : std::uint8_t {
  // clang-format off
  kPelvis, kRightHip, kRightKnee, kRightAnkle, kLeftHip, kLeftKnee, kLeftAnkle,
  kSpine, kThorax, kNose, kHeadTop,
  kLeftShoulder, kLeftElbow, kLeftWrist, kRightShoulder, kRightElbow, kRightWrist,
  kJoints,
  // clang-format on
};

/// SMPL's 22 joints from those 17, both frame after frame and with Y up. The limbs stay where they
/// are; the spine, the collars and the toes are placed as an average body has them.
std::vector<glm::vec3> as_smpl(std::span<const glm::vec3> positions);

}  // namespace understudy::smpl::human36m
