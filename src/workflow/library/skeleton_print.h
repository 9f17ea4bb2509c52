// Knows a skeleton again in another file, whatever its namespace, node order and leaf bones.
#pragma once
#include <map>
#include <optional>
#include <string>

#include "understudy/rig.h"

namespace understudy {

struct JointPrint {
  int node = kNoNode;
  std::string parent;   ///< Empty for a top joint.
  float length = 0.0F;  ///< Metres from the parent, in the node pose.
};

/// Joints go by their loose names.
using SkeletonPrint = std::map<std::string, JointPrint>;

SkeletonPrint print_of(const Skeleton& skeleton);

/// None for another skeleton. Else how far the bones' lengths differ: 0 for the same character,
/// and about 0.1 for another one on the same joints.
std::optional<float> build_difference(const SkeletonPrint& a, const SkeletonPrint& b);
/// Below this difference it is one character, exported twice.
inline constexpr float kSameBuild = 0.005F;

/// `spec`, which was written for `saved`, without the joints that `here` lacks, and with labels
/// such as "#12" counted as `here` counts them.
RigSpec carried_over(RigSpec spec, const SkeletonPrint& saved, const SkeletonPrint& here);

}  // namespace understudy
