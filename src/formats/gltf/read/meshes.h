#pragma once
#include "formats/common/losses.h"
#include "formats/gltf/accessors.h"
#include "formats/gltf/nodes.h"

namespace understudy::gltf {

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

}  // namespace understudy::gltf
