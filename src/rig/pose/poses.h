// The poses that a file offers, as world poses in the asset's space.
#pragma once
#include <optional>
#include <vector>

#include "understudy/asset.h"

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

}  // namespace understudy
