// The joints of the SMPL family, on a symmetric skeleton of average proportions.
#pragma once
#include <cstdint>
#include <span>

#include "understudy/clip.h"

namespace understudy::smpl {

/// The 22 joints that all the models begin with. A right one follows its left one.
enum Joint : std::uint8_t {
  // clang-format off
  kPelvis, kLeftHip, kRightHip, kSpine1, kLeftKnee, kRightKnee, kSpine2, kLeftAnkle, kRightAnkle,
  kSpine3, kLeftFoot, kRightFoot, kNeck, kLeftCollar, kRightCollar, kHead,
  kLeftShoulder, kRightShoulder, kLeftElbow, kRightElbow, kLeftWrist, kRightWrist,
  kBodyJoints,
  // clang-format on
};

inline constexpr int kSmplJoints = 24;   ///< With one in each hand.
inline constexpr int kSmplHJoints = 52;  ///< With fingers instead.
inline constexpr int kSmplXJoints = 55;  ///< With a jaw and eyes before the fingers.

enum class Model : std::uint8_t { Smpl, SmplH, SmplX };

/// All of the model's joints, or just the first 22: unrotated, standing on y = 0 and facing +Z.
Skeleton make_body(Model model, int joints);
/// Puts the pelvis of such a body as high as its legs need.
void stand_on_floor(Skeleton& body);
/// Where the model has its pelvis when it is not translated.
glm::vec3 pelvis_origin(Model model);

/// Gives `body` the bones of `positions` (frame after frame, in metres), and returns the motion
/// that puts its joints there. The clip has no name and no rate.
Clip fit_to_positions(Skeleton& body, std::span<const glm::vec3> positions);

}  // namespace understudy::smpl
