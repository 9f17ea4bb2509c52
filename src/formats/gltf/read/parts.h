// The parts of reading a glTF document: materials, meshes and their bind pose, and animations.
#pragma once
#include <glm/mat3x2.hpp>
#include <glm/mat4x4.hpp>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "formats/common/losses.h"
#include "formats/gltf/accessors.h"
#include "formats/gltf/nodes.h"
#include "understudy/clip.h"

namespace understudy::gltf {

class MaterialReader {
 public:
  /// Textures are loaded, and what a Material cannot hold is listed, only if there are `losses`.
  MaterialReader(Accessors& accessors, Losses* losses) : accessors_(accessors), losses_(losses) {}

  /// `reference` is a primitive's material, and may be missing.
  Material read(const Value& reference);

 private:
  Texture read_texture(const Value& use);
  std::shared_ptr<const Image> load_image(const Value& reference);

  Accessors& accessors_;
  Losses* losses_;
  std::map<std::size_t, std::shared_ptr<const Image>> images_;
};

/// What the first of a material's maps that reads `uv_set` does to it. gltfpack undoes the
/// quantisation of UVs in this way.
glm::mat3x2 uv_transform_of(const Value& reference, std::size_t uv_set);

struct BoundJoint {
  glm::dmat4 world;                   ///< In the node pose.
  glm::dmat4 inverse_bind;            ///< Not singular.
  std::optional<glm::dmat4> settled;  ///< Its world bind matrix in a skin placed before.
};

/// The transform from a skin's vertices to the world that makes its bind pose stand as the
/// character does. `joints` has parents first. `usual` holds the frames that exporters use, the
/// likeliest first. Any invertible answer skins alike; only the bind pose depends on it.
glm::dmat4 find_bind_frame(std::span<const BoundJoint> joints, std::span<const glm::dmat4> usual);

bool is_invertible(const glm::dmat4& matrix);

/// One for each joint of `skin`.
std::vector<glm::dmat4> read_inverse_binds(const Value& skin, Accessors& accessors);

/// Fills `asset`'s skins, in the file's order, and returns for each the transform from its
/// vertices to the world.
std::vector<glm::dmat4> read_skins(const Value& root, const NodeTree& tree, Accessors& accessors,
                                   Asset& asset);

/// Fills `asset`'s meshes, and adds a rigid skin for each joint that carries an unskinned one.
/// With `losses`, it reads them as ReadOptions::appearance says.
void read_meshes(const Value& root, const NodeTree& tree, std::span<const glm::dmat4> bind_frames,
                 Accessors& accessors, Losses* losses, Asset& asset);

struct Timing {
  FrameRate rate;
  int frame_count = 1;
  double start = 0.0;  ///< The file's time at frame 0, in seconds.
  double slack = 0.0;  ///< A key within this many seconds of a frame is that frame's value.
};

/// One timing for each clip of a file, from its sorted, distinct key times (at least one).
std::vector<Timing> infer_timings(std::span<const std::vector<float>> key_times);

/// Fills `asset`'s takes and, if `with_clips`, samples those that have keys into its clips.
void read_animations(const Value& root, const NodeTree& tree, Accessors& accessors, bool with_clips,
                     Asset& asset);

}  // namespace understudy::gltf
