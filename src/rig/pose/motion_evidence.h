// What frames of motion reveal about a skeleton. All poses are world poses in model space.
#pragma once
#include <optional>
#include <span>

#include "rig/anatomy.h"

namespace understudy {

/// The axis about which the elbow or knee bends, in the upper bone's frame. None if it never bends
/// much, or does so about no one axis.
std::optional<glm::vec3> bend_axis(const Limb& limb, std::span<const Pose> samples);

/// The frames in which a foot is most likely flat on the floor; none if the body never stands.
std::vector<const Pose*> flat_frames(const Mapping& mapping, const Chain& leg,
                                     std::span<const Pose> samples);

/// The height of the feet (see foot_of) when they stand.
std::optional<float> standing_height(const Mapping& mapping, std::span<const Pose> samples);

}  // namespace understudy
