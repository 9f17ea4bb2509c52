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

/// Plans where a foot goes: the source's scaled path, held still in contacts and kept above the
/// floor (after Kovar, Schreiner and Gleicher, "Footskate cleanup", 2002).
FootPath plan_foot(const Setup& setup, const FootPair& pair, const Motion& motion);

/// Hips that are wide for their legs swing the hip joints further than the legs can follow, so
/// their sway and tilt are eased. The trunk and the legs keep their directions.
void temper_pelvis(const Setup& setup, std::span<const FootPair> feet, Motion& motion);

/// Raises or lowers the hips, and an animal's shoulders, so that the knees keep their bend and
/// every planted foot is within reach.
void settle_hips(const Setup& setup, std::span<const FootPath> paths, Motion& motion);

/// Takes the pops out of knees that are nearly straight, where a millimetre of reach is degrees of
/// bend. It moves the hips, a swinging foot and, very slightly, a planted one. The paths are then
/// within the legs' reach.
void calm_knees(const Setup& setup, std::span<FootPath> paths, Motion& motion);

void reach_feet(const Setup& setup, std::span<const FootPath> paths, Motion& motion);

/// Raises or lowers the hips onto the seat and the knees. Returns false if they did not move.
bool rest_hips(const Setup& setup, Motion& motion);

/// Bends the spine and the neck, for the chest, the head and the hands.
void rest_upper_body(const Setup& setup, Motion& motion);

void space_arms(const Setup& setup, std::span<const ArmPair> arms, Motion& motion);
void pull_hands(const Setup& setup, std::span<const ArmPair> arms, Motion& motion);

/// Keeps the hands on what the source's touch, and the arms out of the body and the floor. With a
/// `grip`, both hands keep to a prop of that scale instead. The motion has its finger tracks.
void solve_arms(const Setup& setup, std::span<const ArmPair> arms, std::optional<float> grip,
                Motion& motion);

/// The hips, the root and the body's chains are always keyed; other nodes only if they leave the
/// file's rest pose. `source` is the clip that `motion` was made from. The motion's own copy of
/// it is released first, to make room.
std::vector<Track> bake_tracks(const Setup& setup, const Pairing& pairing, const Bake& bake,
                               const Clip& source, Motion& motion);

}  // namespace understudy
