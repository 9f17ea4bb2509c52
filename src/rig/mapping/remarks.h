// What the user should know of a mapping. Each is one line, or empty if there is nothing to say.
#pragma once
#include <string>

#include "understudy/mapping.h"

namespace understudy {

/// What a partial rig lacks, and what follows from that.
std::string describe_gaps(const Mapping& mapping);

/// The slots that are less than 90% sure, and how to settle them.
std::string describe_doubts(const Skeleton& skeleton, const Mapping& mapping);

/// That the joints called left are on the body's right.
std::string describe_sides(const Skeleton& skeleton, const Mapping& mapping);

}  // namespace understudy
