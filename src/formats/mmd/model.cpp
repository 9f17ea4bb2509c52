#include "formats/mmd/model.h"

#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"

namespace understudy::mmd {
namespace {

/// The file's order, but with each parent pulled ahead of its first child.
std::vector<int> places_with_parents_first(const std::vector<Bone>& bones) {
  std::vector<int> places(bones.size(), kNoNode);
  std::vector<int> depths(bones.size());
  int next = 0;
  for (int first = 0; first < std::ssize(bones); ++first) {
    std::vector<int> waiting;
    for (int bone = first; bone != kNoNode && places[bone] == kNoNode; bone = bones[bone].parent) {
      waiting.push_back(bone);
      if (waiting.size() <= bones.size()) continue;
      fail(ErrorKind::Malformed, "bone '{}' is its own ancestor; give it another parent",
           bones[bone].name);
    }
    std::for_each(waiting.rbegin(), waiting.rend(), [&](int bone) {
      depths[bone] = bones[bone].parent == kNoNode ? 1 : depths[bones[bone].parent] + 1;
      limits::kNesting.check(depths[bone]);
      places[bone] = next++;
    });
  }
  return places;
}

/// A link that the effector does not hang from cannot move it.
void drop_idle_links(IkChain& chain, const std::vector<Bone>& bones) {
  std::vector<int> above;
  for (int bone = bones[chain.effector].parent; bone != kNoNode; bone = bones[bone].parent) {
    above.push_back(bone);
  }
  std::erase_if(chain.links, [&](const IkLink& link) {
    return !std::ranges::binary_search(above, link.bone, std::greater<>());
  });
}

}  // namespace

bool IkChain::is_leg() const {
  if (links.size() != 2 || links[1].limited || links[1].bone >= links[0].bone) return false;
  const IkLink& knee = links[0];
  return knee.limited && knee.low.x < knee.high.x && knee.low.y == 0.0F && knee.high.y == 0.0F &&
         knee.low.z == 0.0F && knee.high.z == 0.0F;
}

glm::vec3 Model::offset(int bone) const {
  const int parent = bones[bone].parent;
  return bones[bone].position - (parent == kNoNode ? glm::vec3(0.0F) : bones[parent].position);
}

Skeleton Model::skeleton() const {
  Skeleton skeleton;
  for (int bone = 0; bone < size(); ++bone) {
    skeleton.nodes.push_back({bones[bone].name, bones[bone].parent, {.translation = offset(bone)}});
  }
  return skeleton;
}

std::vector<int> set_bones(Model& model, std::vector<Bone> bones) {
  std::vector<int> places = places_with_parents_first(bones);
  const auto renumber = [&](int& bone) { bone = bone == kNoNode ? kNoNode : places[bone]; };
  model.bones.resize(bones.size());
  for (std::size_t index = 0; index < bones.size(); ++index) {
    Bone& bone = model.bones[places[index]] = std::move(bones[index]);
    renumber(bone.parent);
    renumber(bone.inherits.source);
    if (!bone.ik) continue;
    renumber(bone.ik->effector);
    for (IkLink& link : bone.ik->links) renumber(link.bone);
  }
  for (Bone& bone : model.bones) {
    if (bone.ik && bone.ik->effector != kNoNode) drop_idle_links(*bone.ik, model.bones);
    if (bone.ik && (bone.ik->effector == kNoNode || bone.ik->links.empty())) bone.ik.reset();
  }
  model.order = places;
  std::ranges::stable_sort(model.order, {}, [&](int bone) { return model.bones[bone].layer; });
  return places;
}

}  // namespace understudy::mmd
