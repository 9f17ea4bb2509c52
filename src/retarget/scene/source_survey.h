// What a source clip holds, apart from the motion that is transferred.
#pragma once
#include <span>

#include "retarget/plan/pairing.h"

namespace understudy {

/// Whether the first frame is a pose of its own, such as the T-pose in front of CMU's captures.
bool starts_with_calibration(const RigData& rig, const Clip& clip);

/// Whether every frame is the file's rest pose or the rig's reference pose.
bool is_rest_pose(const RigData& rig, const Clip& clip);

bool moves_fingers(const RigData& rig, const Clip& clip);

/// The source joints that move in `clip`, yet have no effect on the target.
std::vector<int> unused_joints(const Setup& setup, const Pairing& pairing, const Clip& clip);

}  // namespace understudy
