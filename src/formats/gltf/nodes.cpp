#include "formats/gltf/nodes.h"

#include <algorithm>
#include <charconv>
#include <glm/gtc/type_ptr.hpp>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/gltf/vrm_face.h"
#include "math/math.h"

namespace understudy::gltf {
namespace {

Transform read_transform(const Value& node) {
  glm::dmat4 matrix(1.0);
  node["matrix"].numbers({glm::value_ptr(matrix), 16});
  if (matrix != glm::dmat4(1.0)) return decompose(matrix);

  glm::dvec3 translation(0.0);
  glm::dvec4 rotation(0.0, 0.0, 0.0, 1.0);
  glm::dvec3 scale(1.0);
  node["translation"].numbers({glm::value_ptr(translation), 3});
  node["rotation"].numbers({glm::value_ptr(rotation), 4});
  node["scale"].numbers({glm::value_ptr(scale), 3});
  const glm::dquat turn(rotation.w, rotation.x, rotation.y, rotation.z);
  return {glm::vec3(translation), glm::quat(glm::normalize(turn)), glm::vec3(scale)};
}

void link_parents(const Value& nodes, NodeTree& tree) {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const Value& child : nodes[index]["children"].items()) {
      int& parent = tree.nodes[child.index_in("nodes")].parent;
      if (parent != kNoNode) child.refuse("is a node that already has a parent");
      parent = static_cast<int>(index);
    }
  }
}

NodeTree read_tree(const Value& nodes) {
  limits::kNodes.check(nodes.size());
  NodeTree tree{.nodes = std::vector<FileNode>(nodes.size())};
  link_parents(nodes, tree);
  std::vector<std::size_t> pending;
  for (std::size_t index = nodes.size(); index-- > 0;) {
    if (tree.nodes[index].parent == kNoNode) pending.push_back(index);
  }
  while (!pending.empty()) {
    const std::size_t index = tree.order.emplace_back(pending.back());
    pending.pop_back();
    FileNode& node = tree.nodes[index];
    node.rest = read_transform(nodes[index]);
    node.world = to_matrix(node.rest);
    if (node.parent != kNoNode) node.world = tree.nodes[node.parent].world * node.world;
    for (int column = 0; column < 4; ++column) {
      const double length = glm::length(node.world[column]);
      if (!std::isfinite(length) || length > 1e15)
        nodes[index].refuse("is impossibly large or far");
    }
    const Value children = nodes[index]["children"];
    for (std::size_t child = children.size(); child-- > 0;) {
      pending.push_back(children[child].whole());
    }
  }
  if (tree.order.size() < nodes.size()) nodes.refuse("has a cycle: a node is its own ancestor");
  return tree;
}

/// The humanoid table of VRM 0.x, VRM 1.0 or VRMA, by VRM 1.0's bone names, as the file's nodes.
std::map<std::string, std::size_t> read_humanoid(const Value& root, Asset& asset) {
  Value bones = root["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"];
  if (!bones) bones = root["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"];
  if (!bones) bones = root["extensions"]["VRM"]["humanoid"]["humanBones"];
  std::vector<std::pair<std::string_view, Value>> entries;
  if (bones.is_array()) {
    for (const Value& bone : bones.items()) entries.emplace_back(bone["bone"].text(), bone["node"]);
  } else {
    for (const std::string_view name : bones.keys())
      entries.emplace_back(name, bones[name]["node"]);
  }
  // Early VRMA files have the newer table with the older thumbs.
  const bool old_thumbs = bones.is_array() || std::ranges::any_of(entries, [](const auto& entry) {
                            return entry.first.ends_with("ThumbIntermediate");
                          });
  std::map<std::string, std::size_t> table;
  for (const auto& [stated, node] : entries) {
    if (!node || node.number() < 0.0) continue;
    if (node.whole() >= root["nodes"].size()) {
      asset.warnings.push_back(
          fmt::format("the humanoid bone '{}' names a node that is not there", printable(stated)));
      continue;
    }
    std::string name(stated);
    if (old_thumbs && name.ends_with("ThumbProximal")) {
      name.replace(name.rfind('P'), std::string::npos, "Metacarpal");
    } else if (old_thumbs && name.ends_with("ThumbIntermediate")) {
      name.replace(name.rfind('I'), std::string::npos, "Proximal");
    }
    table.emplace(name, node.whole());
  }
  return table;
}

std::vector<bool> find_keyed(const Value& root) {
  std::vector<bool> keyed(root["nodes"].size());
  for (const Value& animation : root["animations"].items()) {
    for (const Value& channel : animation["channels"].items()) {
      const std::optional<Target> target = target_of(channel, keyed.size());
      if (target && target->path != "weights") keyed[target->node] = true;
    }
  }
  return keyed;
}

/// The nodes that have a marked node somewhere below them.
std::vector<bool> find_ancestors(const NodeTree& tree, const std::vector<bool>& marked) {
  std::vector<bool> above(marked.size());
  for (auto index = tree.order.rbegin(); index != tree.order.rend(); ++index) {
    const int parent = tree.nodes[*index].parent;
    if (parent != kNoNode && (marked[*index] || above[*index])) above[parent] = true;
  }
  return above;
}

/// `declared` marks the nodes that a skin or the humanoid table calls joints.
std::vector<bool> find_joints(const Value& root, const NodeTree& tree,
                              const std::vector<bool>& declared) {
  const std::vector<bool> keyed = find_keyed(root);
  const std::vector<bool> above_declared = find_ancestors(tree, declared);
  const auto of_face = find_face_nodes(root);
  std::vector<bool> joints(declared.size());
  std::vector<bool> bare(declared.size());
  for (const std::size_t index : tree.order) {
    const Value node = root["nodes"][index];
    const int parent = tree.nodes[index].parent;
    const bool below_joint = parent != kNoNode && joints[parent];
    const bool scenery =
        node["camera"] || node["extensions"]["KHR_lights_punctual"] || of_face.contains(index);
    // With no skin to go by, only its name tells Blender's armature object from a root bone.
    const bool container = above_declared[index] || node["name"].text() == "Armature";
    bare[index] = !node["mesh"] && !scenery;
    joints[index] = declared[index] || (below_joint && (bare[index] || above_declared[index])) ||
                    (keyed[index] && !container && !scenery && !node["skin"]);
  }
  if (std::ranges::count(joints, true) > 0) return joints;
  // A figure of rigid parts has each hang from the next, with or without a node between.
  const auto is_part = [&](std::size_t index) { return bool(root["nodes"][index]["mesh"]); };
  const bool is_figure = std::ranges::any_of(tree.order, [&](std::size_t index) {
    const int parent = tree.nodes[index].parent;
    return parent != kNoNode && is_part(parent) && root["nodes"][index]["children"].size() > 0;
  });
  for (const std::size_t index : tree.order)
    bare[index] = bare[index] || (is_figure && is_part(index));
  return bare;
}

}  // namespace

std::optional<Target> target_of(const Value& channel, std::size_t node_count) {
  const Value stated = channel["target"];
  Target target{.path = stated["path"].text()};
  if (stated["node"]) {
    target.node = stated["node"].index_in("nodes");
  } else {
    constexpr std::string_view kPrefix = "/nodes/";
    const std::string_view pointer =
        stated["extensions"]["KHR_animation_pointer"]["pointer"].text();
    if (!pointer.starts_with(kPrefix)) return std::nullopt;
    const char* const end = pointer.data() + pointer.size();
    const auto [stop, error] = std::from_chars(pointer.data() + kPrefix.size(), end, target.node);
    if (error != std::errc() || stop == end || target.node >= node_count) return std::nullopt;
    target.path = {stop + 1, end};
  }
  const bool known = target.path == "translation" || target.path == "rotation" ||
                     target.path == "scale" || target.path == "weights";
  return known ? std::optional(target) : std::nullopt;
}

NodeTree read_nodes(const Value& root, Asset& asset) {
  NodeTree tree = read_tree(root["nodes"]);
  const auto humanoid = read_humanoid(root, asset);
  std::vector<bool> declared(tree.nodes.size());
  for (const auto& [name, node] : humanoid) declared[node] = true;
  for (const Value& skin : root["skins"].items()) {
    for (const Value& joint : skin["joints"].items()) declared[joint.index_in("nodes")] = true;
  }
  const std::vector<bool> joints = find_joints(root, tree, declared);
  const std::vector<bool> above = find_ancestors(tree, joints);

  for (const std::size_t index : tree.order) {
    if (!joints[index] && !above[index]) continue;
    const Value stated = root["nodes"][index];
    FileNode& node = tree.nodes[index];
    node.in_skeleton = asset.skeleton.size();
    asset.skeleton.nodes.push_back(
        {.name = std::string(stated["name"].text()),
         .parent = node.parent == kNoNode ? kNoNode : tree.nodes[node.parent].in_skeleton,
         .rest = node.rest,
         .is_joint = joints[index]});
    if (stated["extensions"]["VRMC_node_constraint"]) {
      asset.constraints.push_back(fmt::format("VRM constraint on {}", stated["name"].text()));
    }
  }
  for (const auto& [name, node] : humanoid) {
    if (const auto slot = slot_from_name(name)) {
      asset.stated_slots[*slot] = tree.nodes[node].in_skeleton;
    }
  }
  return tree;
}

std::vector<std::string> morph_names(const Value& mesh_reference) {
  if (!mesh_reference) return {};
  const Value mesh = mesh_reference.follow("meshes");
  if (mesh["primitives"].size() == 0) return {};
  const Value primitive = mesh["primitives"][0];
  const std::string stem = mesh["name"] ? std::string(mesh["name"].text())
                                        : fmt::format("mesh{}", mesh_reference.whole());
  constexpr Limit kTargets{"morph targets in a mesh", 10'000};
  kTargets.check(primitive["targets"].size());
  std::vector<std::string> names(primitive["targets"].size());
  // UniVRM puts the names on the primitives. Extras may hold anything, so nothing here is an error.
  for (const Value& extras : {primitive["extras"], mesh["extras"]}) {
    if (!extras.is_object() || !extras["targetNames"].is_array()) continue;
    const Value stated = extras["targetNames"];
    for (std::size_t index = 0; index < std::min(names.size(), stated.size()); ++index) {
      if (stated[index].is_text()) names[index] = stated[index].text();
    }
  }
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index].empty()) names[index] = fmt::format("{}.{}", stem, index);
  }
  return names;
}

}  // namespace understudy::gltf
