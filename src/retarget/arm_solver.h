// Turns shoulders and elbows as little as it takes to keep the hands' links, and to keep the arms
// out of the body and the floor: damped Gauss-Newton over both arms at once.
#pragma once
#include "retarget/hand_links.h"

namespace understudy {

void solve_arms(const Setup& setup, std::span<const ArmPair> arms, const Links& links,
                Motion& motion);

}  // namespace understudy
