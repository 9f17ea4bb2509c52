#pragma once

#include "retarget/goals/foot_lead.h"

namespace understudy {

/// Per frame, where a foot belongs: on the source's scaled path, and held still in its contacts
/// (after Kovar, Schreiner and Gleicher, "Footskate cleanup", 2002). The foot of `motion.target` is
/// turned to suit.
std::vector<FootGoal> plan_foot(const Setup& setup, const FootPair& pair, Motion& motion);

}  // namespace understudy
