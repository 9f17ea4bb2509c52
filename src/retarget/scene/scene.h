// What a source clip means: its scale, its ground, its contacts, and what else it holds.
#pragma once
#include <span>

#include "retarget/motion.h"
#include "retarget/plan/pairing.h"
#include "understudy/contacts.h"

namespace understudy {

/// The target's size over the source's, as the files have them. A clip's bones may be longer or
/// shorter than those of its file's rest pose, so `legs_in_clip` counts if it is above zero.
float body_ratio(const Setup& setup, const Pairing& pairing, float legs_in_clip);

SceneMap map_scene(const Setup& setup, float ratio);

/// Sets the scale and the scene by `motion.source`.
void measure_scale(const Setup& setup, const Pairing& pairing, Motion& motion);

/// Sets `motion.ground` and `motion.soles`, and raises or lowers the source so that it stands on
/// its rig's floor.
void find_ground(const RigData& source, Motion& motion);

/// Whether a hand of the source may ever touch the floor, however its fingers are held.
bool hand_comes_low(const RigData& source, const Motion& motion, Side side);

/// `motion.ground` is known, and `motion.source_fingers` too if a hand comes low.
std::vector<Contact> detect_contacts(const RigData& source, const Motion& motion);

/// Sets `motion.holds`. Throws Error if a contact does not fit the source or the clip.
void adopt_contacts(const RigData& source, std::span<const Contact> contacts, Motion& motion);

/// Whether the first frame is a pose of its own, such as the T-pose in front of CMU's captures.
bool starts_with_calibration(const RigData& rig, const Clip& clip);

bool moves_fingers(const RigData& rig, const Clip& clip);

/// The source joints that move in `clip`, yet have no effect on the target.
std::vector<int> unused_joints(const Setup& setup, const Pairing& pairing, const Clip& clip);

}  // namespace understudy
