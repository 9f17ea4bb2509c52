// Everything that is done to the arms after the transfer.
#pragma once
#include "retarget/plan/arm_pairs.h"

namespace understudy {

void space_arms(const Setup& setup, std::span<const ArmPair> arms, Motion& motion);
void pull_hands(const Setup& setup, std::span<const ArmPair> arms, Motion& motion);

/// Keeps the hands on what the source's touch, and the arms out of the body and the floor. With a
/// `grip`, both hands keep to a prop of that scale instead. The motion has its finger tracks.
void fit_arms(const Setup& setup, std::span<const ArmPair> arms, std::optional<float> grip,
              Motion& motion);

}  // namespace understudy
