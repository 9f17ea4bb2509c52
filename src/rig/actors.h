// A take with several performers, as one asset for each.
#pragma once
#include <string>
#include <vector>

#include "understudy/rig.h"

namespace understudy {

/// The index of the one of that name, in any letter case, or number from 1. Throws Error.
std::size_t find_actor(const std::vector<Actor>& actors, const std::string& wanted);

}  // namespace understudy
