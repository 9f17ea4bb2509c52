// The face of a whole clip.
#pragma once
#include "retarget/face/face_transfer.h"
#include "retarget/motion.h"

namespace understudy {

/// Whether the clip has curves, and no keys for the body below the neck.
bool is_face_take(const RigData& rig, const Clip& clip);

/// Gives `result` its curves and the keys of its eyes and jaw, and of its head if the settings ask.
/// `same_skeleton` keeps the joints that were copied as they are.
void transfer_face(const Setup& setup, bool same_skeleton, const Clip& clip, Retargeted& result);

/// The face as VRM's expressions, a VRM's own or else the presets, and the gaze as
/// the curves lookAtYaw and lookAtPitch.
std::vector<Curve> vrm_expressions(const RigData& rig, const Clip& clip);
enum class VrmGaze : std::uint8_t { LookAt, Shapes };
/// A face whose shapes are those expressions.
FaceData vrm_face(const FaceData& own, VrmGaze gaze);

/// All that the face does, as curves whose names say what they mean.
std::vector<Curve> face_as_curves(const RigData& rig, const Clip& clip);
/// `curves` with the turn of the head's joint among them, if it turns.
std::vector<Curve> with_head_curves(const RigData& rig, const Clip& clip,
                                    std::vector<Curve> curves);

/// The curve that shows the mirror image.
Curve mirrored(Curve curve);

}  // namespace understudy
