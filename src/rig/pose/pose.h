// From the poses that a file offers to a rig's reference pose, aligned pose and floor. Poses are
// world poses: those of a file in the asset's space, and the others in model space.
#pragma once
#include <optional>
#include <span>
#include <vector>

#include "math/math.h"
#include "rig/anatomy.h"
#include "rig/rig_data.h"
#include "understudy/asset.h"
#include "understudy/rig.h"

namespace understudy {

Pose node_pose(const Asset& asset);

/// The skins' bind pose; joints in no skin keep their local rest. None without a real skin.
std::optional<Pose> bind_pose(const Asset& asset);

/// `other`'s bind or node pose on `asset`'s joints of the same names.
/// Throws Error if they share too few.
Pose borrowed_pose(const Asset& asset, const Asset& other);

/// A few hundred frames spread over all the clips, never a clip's first if it has others: that one
/// may be a calibration pose.
std::vector<Pose> motion_samples(const Asset& asset);

/// The inverse of Skeleton::to_world.
Pose to_local(const Skeleton& skeleton, const Pose& world);

/// `world` turned about the origin.
Pose rotated(Pose world, const glm::quat& rotation);

std::vector<glm::vec3> positions_of(const Pose& world);

/// Per node, whether it moves a vertex; in an asset without meshes, whether a skin lists it.
std::vector<bool> weighted_joints(const Asset& asset);

Axis nearest_axis(const glm::vec3& direction);
/// The nearest axis if that is within `tolerance` radians, else `direction` itself.
glm::vec3 snap_to_axis(const glm::vec3& direction, float tolerance);

/// The rotation that stands a body in a proper stance along +Y, facing +Z.
glm::quat upright_rotation(const Mapping& mapping, const Pose& stance);

/// The axis along which the body stands in `samples`, if it plainly does so with its feet near the
/// origin's level. A body that lies along an axis does not count.
std::optional<glm::vec3> up_in_motion(const Mapping& mapping, std::span<const Pose> samples);

/// The rotation that takes `up` to +Y and `forward` as near to +Z as it can.
glm::quat model_rotation(const glm::vec3& up, const glm::vec3& forward);

/// The axis about which the elbow or knee bends, in the upper bone's frame. None if it never bends
/// much, or does so about no one axis.
std::optional<glm::vec3> bend_axis(const Limb& limb, std::span<const Pose> samples);

/// The frames in which a foot is most likely flat on the floor; none if the body never stands.
std::vector<const Pose*> flat_frames(const Mapping& mapping, const Chain& leg,
                                     std::span<const Pose> samples);

/// The height of the feet (see foot_of) when they stand.
std::optional<float> standing_height(const Mapping& mapping, std::span<const Pose> samples);

/// The mean of the most upright of `samples`, facing +Z. A biped's is straightened where it leans
/// more than a body at rest does, so that a hunched walk stays hunched on the target.
Pose recover_stance(const RigData& rig, std::span<const Pose> samples);

/// Tilts a biped's feet and toes in `stance` to how they lie on the floor in `samples`, unless that
/// is more than `most` radians away.
void flatten_feet(Pose& stance, const RigData& rig, std::span<const Pose> samples, float most);

/// The axis about which `limb` bends in the T-pose: elbows bend forward and knees back.
glm::vec3 aligned_hinge(const Limb& limb);

/// Where a limb that lacks joints ends: at its hand or foot, or else where its skin does.
BodyPoint end_of_short_limb(const RigData& rig, const Chain& limb);

/// Sets `rig.aligned`: the reference with arms out, palms down, fingers straight, legs down and
/// feet forward. Trunk, shoulders, the tilt of the feet and legs that are built bent are anatomy,
/// and stay. `samples` of the motion, if any, show how elbows and knees bend where the reference
/// pose does not. The skin's centres are known.
void align(RigData& rig, std::span<const Pose> samples);

/// Whether a biped's leg stands on its toes by its build, with the ankle far up as a hock.
bool is_digitigrade(const RigData& rig, const Limb& leg);

/// Turns feet that were modelled pointed or on tiptoe until their soles lie flat, and lets the body
/// down by as much. Returns whether `rig.reference` has changed.
bool level_feet(RigData& rig, const Surfaces& surfaces);

/// Moves a stance that the file leaves anywhere to the origin, with its feet on the motion's floor.
void place_on_floor(RigData& rig, std::span<const Pose> samples, bool height_is_meant);

/// The height of the soles: by the skin, or else by the joints.
float floor_under(const RigData& rig, const Surfaces& surfaces);

/// A body that was bound a little above or below the origin's level is meant to stand on it. One
/// that is far off, with its origin at the hips, is placed by whoever uses it.
void stand_on_origin(RigData& rig);

/// Fills in `rig`'s model space, size, origin and reference pose; its mapping and tree are known.
/// `samples` are the asset's motion_samples. Returns those that `align` should go by.
std::vector<Pose> choose_reference(RigData& rig, const Asset& asset, std::vector<Pose> samples,
                                   const PoseReader& read);

/// Adds the rig file's offsets to the aligned pose.
void apply_offsets(RigData& rig, const Asset& asset);

/// A copy of `asset` in which the armature is scaled evenly, if it is not. Under an uneven scale
/// joints shear as they turn, but it is one linear map of the whole: what stands still in the copy
/// does so in the file.
std::optional<Asset> with_even_armature(const Asset& asset);

}  // namespace understudy
