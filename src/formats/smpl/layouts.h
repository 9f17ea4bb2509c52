// The ways in which motion is laid out in arrays. Each gives `asset` its skeleton, and returns the
// motion with Y up and without a name.
#pragma once
#include <optional>

#include "formats/smpl/numpy.h"
#include "understudy/asset.h"

namespace understudy::smpl {

/// `up` overrules the layout's own. These throw Error.
Clip read_poses(Asset& asset, const Archive& archive, std::optional<Axis> up);
Clip read_positions(Asset& asset, const Array& array, std::optional<Axis> up);

/// Whether the archive has the rotations of a body under any of the names that are read.
bool has_poses(const Archive& archive);

/// Three numbers, from `first` on and `step` apart. Throws Error unless they are finite.
glm::vec3 triple_at(const Array& array, std::size_t first, std::size_t step, std::size_t frame);
/// Throws Error if there are none, or too many.
void check_frames(std::size_t frames, std::size_t joints);

/// What a layout says of the way up.
struct UpCustom {
  Axis usual = Axis::PlusY;
  /// Other axes that its users have. The body must then show it, by being upright along one.
  std::vector<Axis> also;
};

/// Notes the axis in `asset`, and returns the turn that takes it to +Y. `trunk` is the mean of the
/// directions from the pelvis to the neck.
glm::quat settle_up(Asset& asset, const UpCustom& custom, std::optional<Axis> stated,
                    const glm::vec3& trunk);

}  // namespace understudy::smpl
