// Clips to and from flat arrays.
#pragma once
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "understudy/clip.h"

namespace understudy::python {

/// The floats of a transform in an array: translation, rotation as x y z w, and scale.
inline constexpr std::size_t kTransformFloats = 10;

/// A clip as Python holds it. The keys may be shared with the asset that they were read into.
struct Motion {
  std::shared_ptr<const Clip> keys;
  std::string name;                             ///< In place of that of `keys`.
  std::vector<Transform> removed_travel;        ///< See Retargeted.
  std::shared_ptr<const Clip> unclosed_source;  ///< Likewise.
  bool in_fixed_scene = false;                  ///< Likewise.

  [[nodiscard]] Clip clip() const;
};

Motion motion_of(Clip clip);

Pose unpack_pose(std::span<const float> floats);
/// `floats` must have room for it.
void pack_pose(const Pose& pose, std::span<float> floats);

/// From a pose for each frame. What stays at `rest` throughout gets no keys. Throws Error.
Clip unpack_clip(std::span<const float> floats, const Pose& rest, double fps);
/// `floats` must have room for exactly a pose for each frame. Throws Error.
void pack_clip(const Clip& clip, const Skeleton& skeleton, bool in_world, std::span<float> floats);

/// For pickling, between like machines with the same version. Throws Error if it is cut short.
std::string motion_to_bytes(const Motion& motion);
Motion motion_from_bytes(std::string_view bytes);

}  // namespace understudy::python
