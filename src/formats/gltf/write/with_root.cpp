// Adds a root joint to the user's own document.
#include <algorithm>

#include "formats/gltf/read/parts.h"
#include "formats/gltf/write/draft.h"

namespace understudy::gltf {
namespace {

/// Puts `root` in the place of those of `children` that `list` has.
void replace_with_root(Json& list, const std::vector<std::size_t>& children, std::size_t root) {
  std::vector<std::size_t> nodes = list;
  const auto is_child = [&](std::size_t node) { return std::ranges::count(children, node) > 0; };
  const auto first = std::ranges::find_if(nodes, is_child);
  if (first == nodes.end()) return;
  *first = root;
  std::erase_if(nodes, is_child);
  list = nodes;
}

bool is_below(const Skeleton& skeleton, int node, int ancestor) {
  while (node != kNoNode && skeleton.nodes[node].parent != ancestor) {
    node = skeleton.nodes[node].parent;
  }
  return node != kNoNode;
}

}  // namespace

std::shared_ptr<const Document> GltfDocument::with_root(const NewRoot& added) const {
  return naming_damage([&] {
    WriteReport unheard;  // The writer meets the same missing files, and tells of them.
    Draft draft = repack(*this, {}, unheard);
    std::vector<std::size_t> children;
    children.reserve(added.children.size());
    for (const int child : added.children) children.push_back(file_nodes[child]);
    const std::size_t index = draft.append("nodes", {{"name", added.name}, {"children", children}});
    if (added.parent != kNoNode) {
      replace_with_root(draft.json["nodes"][file_nodes[added.parent]]["children"], children, index);
    }
    for (std::size_t scene = 0; scene < root()["scenes"].size(); ++scene) {
      if (!root()["scenes"][scene]["nodes"]) continue;
      replace_with_root(draft.json["scenes"][scene]["nodes"], children, index);
    }

    const Asset asset = read({.clips = false, .meshes = false});
    Accessors accessors(*this);
    for (std::size_t at = 0; at < asset.skins.size(); ++at) {
      const Skin& skin = asset.skins[at];
      if (skin.joints.empty() || !is_below(asset.skeleton, skin.joints[0], added.parent)) continue;
      std::vector<glm::dmat4> inverses = read_inverse_binds(root()["skins"][at], accessors);
      const glm::dmat4 vertices_to_world = skin.bind[0] * inverses[0];
      inverses.push_back(glm::inverse(added.bind) * vertices_to_world);
      const std::size_t matrices = draft.add_matrices(inverses);
      Json& stated = draft.json["skins"][at];
      stated["joints"].push_back(index);
      stated["inverseBindMatrices"] = matrices;
      if (stated.contains("skeleton")) stated["skeleton"] = index;
    }
    // With no skin, only a skin of its own tells a reader that the root is a joint.
    if (asset.skins.empty()) draft.append("skins", {{"joints", Json::array({index})}});
    return open_document(gather([&](const Sink& sink) { draft.write_glb(sink); }), path,
                         outside_files);
  });
}

}  // namespace understudy::gltf
