// Shares out the bend of one chain among the joints of another.
#pragma once
#include <vector>

#include "retarget/plan/pairing.h"

namespace understudy {

/// For each joint of `target`, the source joints whose rotations it blends, by distance along
/// the chain.
/// The last joint takes the source's last, so that what the chain carries points the same way.
std::vector<std::vector<Share>> shares_by_length(const Setup& setup, const Chain& source,
                                                 const Chain& target);

/// Joint for joint: by slot where the chains have the same role and slots, else in order.
std::vector<std::vector<Share>> shares_one_to_one(const Setup& setup, const Chain& source,
                                                  const Chain& target);

}  // namespace understudy
