// The ops on a whole clip. retarget/order.h has their order.
#pragma once
#include <span>

#include "retarget/motion.h"
#include "retarget/plan/bake.h"
#include "retarget/plan/limb_pairs.h"
#include "retarget/plan/transfer.h"

namespace understudy {

Frames pose_clip(const Posing& posing, const Clip& clip, const Scheduler& scheduler);

/// Fills in `motion.target`. The scale and the scene are known.
void transfer_motion(const Transfer& transfer, Motion& motion);

/// Fills in the finger tracks of both rigs, by a transfer that has rows for their hand_nodes.
void track_fingers(const Setup& setup, const Transfer& hands, const Clip& clip, Motion& motion);

/// Straightens the fingers of a hand that the source has none for, by `shares` in each frame.
void open_hand(const Setup& setup, const Pairing& pairing, Side side, std::span<const float> shares,
               std::span<Track> tracks);

/// The hips, the root and the body's chains are always keyed; other nodes only if they leave the
/// file's rest pose. `source` is the clip that `motion` was made from. The motion's own copy of
/// it is released first, to make room.
std::vector<Track> bake_tracks(const Setup& setup, const Pairing& pairing, const Bake& bake,
                               const Clip& source, Motion& motion);

}  // namespace understudy
