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

/// A scene of `true_ratio` times its true size, about the origin and on the floor.
SceneMap fixed_scene(const Setup& setup, float true_ratio);

/// Sets the scale and the scene by `motion.source`.
void measure_scale(const Setup& setup, const Pairing& pairing, Motion& motion);

/// What a clip stands on, and when. It is found before the clip is edited.
struct Footing {
  Ground ground;
  std::vector<Contact> contacts;
};

/// The same for a clip that was cut, timed or mirrored.
struct Retiming {
  double first = 0.0;  ///< The frame of the one that the other starts on.
  double step = 1.0;   ///< Frames of the one to each of the other's.
  int frame_count = 0;
  bool closes = false;  ///< Its ends were bent to meet.
  bool mirrors = false;
};
Footing retimed(const RigData& source, const Footing& footing, int frame_count,
                const Retiming& how);

/// Finds the footing of `motion.source`, and stands it on that ground.
Footing find_footing(const RigData& source, Motion& motion);

/// `motion.soles` are those of the source as it is.
Ground find_ground(const RigData& source, const Motion& motion);
/// Sets `motion.ground` and `motion.soles`, and raises or lowers the source onto its rig's floor.
void stand_on(const RigData& source, Ground ground, Motion& motion);

std::vector<Contact> detect_contacts(const RigData& source, const Motion& motion);
/// The motion has its finger tracks.
std::vector<Touch> detect_touches(const RigData& source, const Motion& motion);

/// Sets `motion.holds`. Throws Error if a contact does not fit the source or the clip.
void adopt_contacts(const RigData& source, std::span<const Contact> contacts, Motion& motion);
/// Throws Error if one does not fit the clip.
void check_touches(std::span<const Touch> touches, const Motion& motion);

/// Per frame, the height of what a foot is on or over; between two steps, the lower and the higher.
/// Infinitely low where there is no ground.
std::vector<glm::vec2> supports_under(const Holds& holds, const Motion& motion);

/// Zero, or below it where the source has gone down a stair or over an edge.
float floor_under(const RigData& source, FrameView world);
glm::vec3 centre_of_mass(const RigData& rig, FrameView world);

/// Whether the first frame is a pose of its own, such as the T-pose in front of CMU's captures.
bool starts_with_calibration(const RigData& rig, const Clip& clip);

bool moves_fingers(const RigData& rig, const Clip& clip);

/// The source joints that move in `clip`, yet have no effect on the target.
std::vector<int> unused_joints(const Setup& setup, const Pairing& pairing, const Clip& clip);

}  // namespace understudy
