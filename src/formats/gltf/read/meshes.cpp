
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/fail.h"
#include "base/text.h"
#include "formats/gltf/read/parts.h"
#include "formats/gltf/write/mesh_builder.h"

namespace understudy::gltf {
namespace {

class SkinReader {
 public:
  SkinReader(const Value& root, const NodeTree& tree, Asset& asset)
      : tree_(tree), asset_(asset), settled_(tree.nodes.size()) {
    for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
      const Value skin = root["nodes"][node]["skin"];
      if (skin) mesh_nodes_.try_emplace(skin.index_in("skins"), node);
    }
  }

  /// Fills the asset's skin `index`, and returns its bind frame.
  glm::dmat4 read(const Value& stated, std::size_t index, Accessors& accessors) {
    std::vector<std::size_t> nodes;
    for (const Value& joint : stated["joints"].items()) nodes.push_back(joint.whole());
    const std::vector<glm::dmat4> inverse_binds = read_inverse_binds(stated, accessors);
    const glm::dmat4 frame = place(index, nodes, inverse_binds);

    Skin& skin = asset_.skins[index];
    int repaired = 0;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
      const FileNode& node = tree_.nodes[nodes[joint]];
      skin.joints.push_back(node.in_skeleton);
      if (is_invertible(inverse_binds[joint])) {
        skin.bind.push_back(frame * glm::inverse(inverse_binds[joint]));
        if (!settled_[nodes[joint]]) settled_[nodes[joint]] = skin.bind.back();
      } else {
        skin.bind.push_back(is_invertible(node.world) ? node.world : glm::dmat4(1.0));
        ++repaired;
      }
    }
    if (repaired > 0) {
      asset_.warnings.push_back(fmt::format(
          "skin {} has {} collapsed bind matrices; the node pose stands in", index, repaired));
    }
    return frame;
  }

 private:
  [[nodiscard]] glm::dmat4 place(std::size_t skin, std::span<const std::size_t> nodes,
                                 std::span<const glm::dmat4> inverse_binds) const {
    std::map<int, std::size_t> parents_first;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
      if (!is_invertible(inverse_binds[joint])) continue;
      parents_first.emplace(tree_.nodes[nodes[joint]].in_skeleton, joint);
    }
    if (parents_first.empty()) return glm::dmat4(1.0);
    std::vector<BoundJoint> joints;
    joints.reserve(parents_first.size());
    for (const auto& [order, joint] : parents_first) {
      joints.push_back(
          {tree_.nodes[nodes[joint]].world, inverse_binds[joint], settled_[nodes[joint]]});
    }
    std::vector<glm::dmat4> usual{glm::dmat4(1.0)};
    if (mesh_nodes_.contains(skin)) usual.push_back(tree_.nodes[mesh_nodes_.at(skin)].world);
    constexpr std::size_t kMostFrames = 10;
    for (int above = tree_.nodes[nodes[parents_first.begin()->second]].parent;
         above != kNoNode && usual.size() < kMostFrames; above = tree_.nodes[above].parent) {
      usual.push_back(tree_.nodes[above].world);
    }
    return find_bind_frame(joints, usual);
  }

  const NodeTree& tree_;
  Asset& asset_;
  std::map<std::size_t, std::size_t> mesh_nodes_;  ///< The first node that uses each skin.
  std::vector<std::optional<glm::dmat4>> settled_;
};

/// No value, and a warning, for a mesh in a compression that is not read.
std::optional<Mesh> try_mesh(const Value& node, const MeshPlace& place, Accessors& accessors,
                             MaterialReader& materials, Losses* losses, Asset& asset) {
  try {
    Mesh mesh = build_mesh(node, place, accessors, materials, losses);
    if (!mesh.positions.empty()) return mesh;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Unsupported) throw;
    asset.warnings.push_back(fmt::format(
        "mesh '{}' is {}: {}",
        printable(node["name"].text(node["mesh"].follow("meshes")["name"].text())),
        losses != nullptr ? "not carried over" : "not measured, though glTF output keeps it",
        error.what()));
  }
  return std::nullopt;
}

}  // namespace

std::vector<glm::dmat4> read_inverse_binds(const Value& skin, Accessors& accessors) {
  std::vector<glm::dmat4> matrices(skin["joints"].size(), glm::dmat4(1.0));
  const Value stated = skin["inverseBindMatrices"];
  if (!stated) return matrices;
  const std::vector<float> values = accessors.floats(stated, 16);
  if (values.size() < 16 * matrices.size())
    stated.refuse("has fewer matrices than there are joints");
  for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
    // Going through 4x3 drops the last row, where exporters leave rounding noise.
    matrices[joint] = glm::dmat4(glm::dmat4x3(glm::dmat4(glm::make_mat4(&values[16 * joint]))));
  }
  return matrices;
}

std::vector<glm::dmat4> read_skins(const Value& root, const NodeTree& tree, Accessors& accessors,
                                   Asset& asset) {
  const std::vector<Value> skins = root["skins"].items();
  // The body goes first, so that a hat on two joints is bound where the body is.
  std::multimap<std::size_t, std::size_t, std::greater<>> by_size;
  for (std::size_t index = 0; index < skins.size(); ++index) {
    by_size.emplace(skins[index]["joints"].size(), index);
  }
  asset.skins.resize(skins.size());
  std::vector<glm::dmat4> frames(skins.size());
  SkinReader reader(root, tree, asset);
  for (const auto& [size, index] : by_size) {
    frames[index] = reader.read(skins[index], index, accessors);
  }
  return frames;
}

void read_meshes(const Value& root, const NodeTree& tree, std::span<const glm::dmat4> bind_frames,
                 Accessors& accessors, Losses* losses, Asset& asset) {
  MaterialReader materials(accessors, losses);
  // The nearest node at or above that an unskinned mesh would follow.
  std::vector<int> carriers(tree.nodes.size(), kNoNode);
  std::map<int, int> rigid_skins;
  const auto rigid_skin_of = [&](int carrier) {
    const auto [entry, is_new] = rigid_skins.try_emplace(carrier, std::ssize(asset.skins));
    if (is_new) asset.skins.push_back({.rigid = true});
    if (is_new && carrier != kNoNode) {
      asset.skins.back() = {{tree.nodes[carrier].in_skeleton}, {tree.nodes[carrier].world}, true};
    }
    return entry->second;
  };
  for (const std::size_t index : tree.order) {
    const FileNode& node = tree.nodes[index];
    int& carrier = carriers[index];
    if (node.in_skeleton != kNoNode &&
        (losses != nullptr || asset.skeleton.nodes[node.in_skeleton].is_joint)) {
      carrier = static_cast<int>(index);
    } else if (node.parent != kNoNode) {
      carrier = carriers[node.parent];
    }
    const Value stated = root["nodes"][index];
    if (!stated["mesh"]) continue;

    const Value skin = stated["skin"];
    if (!skin && (!is_invertible(node.world) || (carrier == kNoNode && losses == nullptr)))
      continue;
    const MeshPlace place =
        skin ? MeshPlace{bind_frames[skin.whole()], asset.skins[skin.whole()].joints.size()}
             : MeshPlace{node.world, std::nullopt, carrier != kNoNode};
    if (auto mesh = try_mesh(stated, place, accessors, materials, losses, asset)) {
      mesh->skin = skin ? static_cast<int>(skin.whole()) : rigid_skin_of(carrier);
      asset.meshes.push_back(std::move(*mesh));
    }
  }
}

}  // namespace understudy::gltf
