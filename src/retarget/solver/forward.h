// Forward kinematics over a whole clip.
#pragma once
#include "retarget/plan/transfer.h"

namespace understudy {

Frames pose_clip(const Posing& posing, const Clip& clip, int threads);

/// Fills in `motion.target`. The scale and the scene are known.
void transfer_motion(const Transfer& transfer, Motion& motion);

/// Fills in the finger tracks of both rigs, by a transfer that has rows for their hand_nodes.
void track_fingers(const Setup& setup, const Transfer& hands, const Clip& clip, Motion& motion);

}  // namespace understudy
