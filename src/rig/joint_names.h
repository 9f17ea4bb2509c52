// How users and their files refer to joints.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "understudy/skeleton.h"

namespace understudy {

/// The node that a label names. Throws Error, with the nearest names; `context` says where it
/// stood.
int find_joint(const Skeleton& skeleton, std::string_view label, std::string_view context);

/// Lower-case letters and digits, without any namespace.
std::string loose_name(std::string_view name);

/// For each node of `ours`, the one node of `theirs` with the same loose name, or kNoNode.
std::vector<int> find_namesakes(const Skeleton& ours, const Skeleton& theirs);

}  // namespace understudy
