// What a fix does to one pose.
#pragma once
#include "retarget/fixes/timed_fix.h"

namespace understudy {

/// Metres by which a fix lifts a foot off its contact, or takes a hand off its touch.
inline constexpr float kLetGo = 0.04F;

/// Brings the hand towards `goal`. It keeps its direction, as far as the wrist easily allows.
void move_hand(const RigData& rig, const Limb& arm, const glm::vec3& goal, const Frame& pose);

void turn_joint(const RigData& rig, const TimedFix& timed, float weight, const Frame& pose);
void move_joint(const RigData& rig, const TimedFix& timed, float weight, const Frame& pose);

}  // namespace understudy
