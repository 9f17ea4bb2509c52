// Plans where a foot goes: the source's scaled path, held still in contacts and kept above the
// floor (after Kovar, Schreiner and Gleicher, "Footskate cleanup", 2002).
#pragma once
#include "retarget/plan/foot_pairs.h"

namespace understudy {

FootPath plan_foot(const Setup& setup, const FootPair& pair, const Motion& motion);

}  // namespace understudy
