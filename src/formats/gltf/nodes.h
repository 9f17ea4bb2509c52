// The file's node tree, and the part of it that is the skeleton.
#pragma once
#include <glm/mat4x4.hpp>
#include <optional>

#include "formats/gltf/document.h"

namespace understudy::gltf {

struct FileNode {
  int parent = kNoNode;
  Transform rest;
  glm::dmat4 world{1.0};
  int in_skeleton = kNoNode;
};

struct NodeTree {
  std::vector<FileNode> nodes;     ///< In the file's order.
  std::vector<std::size_t> order;  ///< Depth first, so parents come before children.
};

/// What an animation channel drives.
struct Target {
  std::size_t node = 0;
  std::string_view path;  ///< "translation", "rotation", "scale" or "weights".
};

/// No value for a channel that drives something else, such as a material.
std::optional<Target> target_of(const Value& channel, std::size_t node_count);

/// Fills `asset`'s skeleton, stated slots and constraints.
NodeTree read_nodes(const Value& root, Asset& asset);

/// The name of each morph target of a mesh. One that the file leaves nameless is "mesh.index".
std::vector<std::string> morph_names(const Value& mesh_reference);

}  // namespace understudy::gltf
