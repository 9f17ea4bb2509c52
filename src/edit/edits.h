// The edits that need a rig. Those of the source come before the ops, so that contacts are held
// on the motion as it will be played.
#pragma once
#include <span>
#include <string>
#include <string_view>

#include "retarget/motion.h"
#include "retarget/plan/pairing.h"
#include "retarget/scene/scene.h"
#include "rig/rig_data.h"
#include "understudy/contacts.h"
#include "understudy/retargeter.h"

namespace understudy {

/// Sets the edited source, if any setting changes the clip or it is not the size of its rig, and
/// the first frame, and adds notes. Throws Error if the clip lacks the frames or the cycle that the
/// settings ask for. If an edit could hide the contacts, returns them as they were found before it.
std::optional<Footing> edit_source(const Setup& setup, const Clip& clip, Retargeted& result);

/// `name` with each word or lone letter for a side swapped: "hand_L" gives "hand_R".
std::string other_side_name(std::string_view name);

/// Each joint moves from the aligned pose as the mirror image of its twin does, so the rest pose
/// and the joints' axes do not matter. A joint without a twin keeps its motion on its parent.
Clip mirrored(const RigData& rig, Clip clip);

/// Makes the last frame repeat the first, apart from the travel and the turn of one cycle, and
/// evens out the velocity across that seam. Each end gives way by half. The ends must be close.
Clip closed_loop(const RigData& rig, Clip clip);

std::vector<Pose> model_poses(const RigData& rig, const Clip& clip);

/// `clip` with tracks that give these poses. Its name, rate and curves stay.
Clip with_model_poses(const RigData& rig, Clip clip, std::span<const Pose> frames);

/// Applies the root settings to the finished, cropped `motion`. Reads whether `result` loops, sets
/// its speed and removed travel, and adds notes.
void apply_root_motion(const Setup& setup, const Pairing& pairing, Motion& motion,
                       Retargeted& result);

/// The result's clip with the travel put back that was taken out of it.
Clip with_travel(const Skeleton& skeleton, const Retargeted& result);

/// Sets the keys of each track of `clip`, which is on the target, and puts the other values on the
/// lines between them. No point within 5 cm of a joint moves by more than the settings' key error,
/// or by more than a tenth of it on a foot or hand in `contacts`.
void reduce_keys(const Setup& setup, const Pairing& pairing, std::span<const Contact> contacts,
                 Clip& clip);

}  // namespace understudy
