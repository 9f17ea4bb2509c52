// A new FBX 7 document, for a character that has none of its own.
#pragma once
#include "formats/common/rebuild.h"
#include "formats/fbx/write/draft.h"

namespace understudy::fbx {

inline constexpr double kCentimetresPerMetre = 100.0;

/// In centimetres, Y up, and without clips. Its `node_models` are those of the character's nodes.
std::unique_ptr<FbxDocument> build_document(const Rebuilt& character, bool with_meshes,
                                            WriteReport& report);

/// Adds a Model of that type below `parent`, which is 0 for the top, and returns its id.
std::int64_t add_model(Draft& draft, std::string_view name, std::string_view type,
                       std::int64_t parent, const Channels& channels = {});

/// World matrices in the bind pose, in the file's space.
struct ClusterBind {
  glm::dmat4 joint{1.0};
  glm::dmat4 mesh{1.0};
  /// Of the node above the joints. Without it Blender misplaces a mesh whose armature has a parent.
  std::optional<glm::dmat4> armature;
};

/// Binds the model `joint` into the deformer `skin`.
void add_cluster(Draft& draft, std::int64_t skin, std::int64_t joint, std::string_view name,
                 const ClusterBind& bind, std::span<const std::int32_t> points = {},
                 std::span<const double> weights = {});

/// A root's world bind matrix, moved aside by a `distance` too small to see. Blender welds a bone
/// to a parent that points exactly at it, and would then ignore the travel of hips right above the
/// root.
glm::dmat4 off_centre(glm::dmat4 bind, double distance);

void add_pose_node(Draft& draft, Record& pose, std::int64_t model, const glm::dmat4& world);

/// Adds the meshes with their skins, shapes and materials. `node_ids` has the model of each node.
/// The skinned ones are entered in `bind_pose`.
void add_meshes(Draft& draft, const Rebuilt& character, std::span<const std::int64_t> node_ids,
                Record& bind_pose, WriteReport& report);

/// A world matrix of an asset, with its translation in centimetres.
glm::dmat4 in_centimetres(glm::dmat4 world);

}  // namespace understudy::fbx
