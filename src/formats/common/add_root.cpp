#include "formats/common/add_root.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "formats/format.h"
#include "math/math.h"

namespace understudy {
namespace {

/// The root goes into the lowest container that is at the origin, and has no transform of its own.
/// Its children then keep their transforms and keys.
NewRoot place_root(const Skeleton& skeleton, int hips, const RootPlace& place) {
  const Pose world = skeleton.to_world(skeleton.rest_pose());
  const float slack = 0.01F * glm::length(world[hips].translation);
  NewRoot root;
  for (int above = skeleton.nodes[hips].parent; above != kNoNode && !place.is_on_top;
       above = skeleton.nodes[above].parent) {
    if (skeleton.nodes[above].is_joint) {
      root.parent = kNoNode;
    } else if (root.parent == kNoNode && glm::length(world[above].translation) <= slack) {
      root.parent = above;
    }
  }
  if (root.parent != kNoNode) root.bind = to_matrix(world[root.parent]);
  UniqueNames names;
  for (int node = 0; node < skeleton.size(); ++node) {
    names.take(skeleton.nodes[node].name);
    const bool stays_outside = !place.bystanders.empty() && place.bystanders[node];
    if (skeleton.nodes[node].parent == root.parent && !stays_outside) root.children.push_back(node);
  }
  root.name = names.take("root");
  return root;
}

void insert_root(Asset& asset, const NewRoot& root) {
  const int index = root.children.front();
  const auto make_room = [index](int& node) { node += static_cast<int>(node >= index); };
  std::vector<Node>& nodes = asset.skeleton.nodes;
  for (Node& node : nodes) make_room(node.parent);
  for (const int child : root.children) nodes[child].parent = index;
  nodes.insert(nodes.begin() + index, {.name = root.name, .parent = root.parent});
  for (auto& [slot, node] : asset.stated_slots) make_room(node);
  for (Clip& clip : asset.clips) clip.tracks.emplace(clip.tracks.begin() + index);
  for (Skin& skin : asset.skins) {
    std::ranges::for_each(skin.joints, make_room);
    if (skin.rigid) continue;
    skin.joints.push_back(index);
    skin.bind.push_back(root.bind);
  }
}

}  // namespace

Asset add_root(const Asset& character, int hips, const RootPlace& place) {
  if (hips < 0 || hips >= character.skeleton.size()) {
    fail(ErrorKind::Usage, "a root cannot be added, as the character has no hips");
  }
  const NewRoot root = place_root(character.skeleton, hips, place);
  Asset rooted;
  if (!character.document) {
    rooted = character;
  } else if (const auto edited = character.document->with_root(root)) {
    rooted = edited->read({.clips = !character.clips.empty(), .meshes = !character.meshes.empty()});
    rooted.file = character.file;
    rooted.document = edited;
    return rooted;
  } else {
    rooted = character.document->read({.appearance = true});
  }
  insert_root(rooted, root);
  return rooted;
}

}  // namespace understudy
