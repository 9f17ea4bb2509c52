// The face in VRM 0.x, VRM 1.0 and VRM Animation.
#pragma once
#include <map>

#include "formats/gltf/json.h"
#include "understudy/face.h"

namespace understudy::gltf {

/// A VRM's expressions and lookAt. A bind that leads nowhere is passed over, as players do.
FaceSpec read_vrm_face(const Value& root);

inline constexpr std::string_view kLookAt = "lookAt";

/// VRM Animation keys an expression as the X of a node, and the gaze as the rotation of another.
/// Those nodes, with the expression's name or kLookAt.
std::map<std::size_t, std::string> find_face_nodes(const Value& root);

}  // namespace understudy::gltf
