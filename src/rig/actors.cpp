#include "rig/actors.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "math/math.h"
#include "rig/armatures.h"

namespace understudy {
namespace {

std::string name_of_actor(const Skeleton& skeleton, const Armature& own,
                          const std::vector<Armature>& all) {
  const auto namespace_of = [&](const Armature& armature) {
    const std::string& hips = skeleton.nodes[armature.hips].name;
    const std::size_t colon = hips.rfind(':');
    return colon == std::string::npos ? std::string() : hips.substr(0, colon);
  };
  std::string space = namespace_of(own);
  if (!space.empty() && std::ranges::count(all, space, namespace_of) == 1) return space;
  int top = own.top;
  const auto is_shared = [&](int node) {
    return std::ranges::count_if(all, [&](const Armature& one) { return one.nodes[node]; }) > 1;
  };
  while (skeleton.nodes[top].parent != kNoNode && !is_shared(skeleton.nodes[top].parent)) {
    top = skeleton.nodes[top].parent;
  }
  return skeleton.nodes[top].name.empty() ? "actor" : skeleton.nodes[top].name;
}

/// Exporters key every body in every take, also those that only stand by.
bool acts_in(const Clip& clip, const Skeleton& skeleton, int top) {
  constexpr float kLeastAngle = 0.1F * kDegree;
  std::vector<bool> is_own(skeleton.nodes.size());
  for (int node = top; node < skeleton.size(); ++node) {
    const Node& joint = skeleton.nodes[node];
    is_own[node] = node == top || (joint.parent != kNoNode && is_own[joint.parent]);
    if (!is_own[node]) continue;
    const auto rotates = [&](const glm::quat& q) {
      return differ(q, joint.rest.rotation, kLeastAngle);
    };
    const std::vector<glm::vec3>& positions = clip.tracks[node].translations;
    const bool moves =
        std::ranges::adjacent_find(positions, std::not_equal_to()) != positions.end();
    if (moves || std::ranges::any_of(clip.tracks[node].rotations, rotates)) return true;
  }
  return false;
}

void add_meshes(const Asset& whole, const SubSkeleton& part, Asset& alone) {
  std::vector<int> new_skins;
  for (Skin skin : whole.skins) {
    for (int& joint : skin.joints) joint = part.inner[joint];
    const bool is_own = std::ranges::count(skin.joints, kNoNode) == 0;
    new_skins.push_back(is_own ? static_cast<int>(alone.skins.size()) : kNoNode);
    if (is_own) alone.skins.push_back(std::move(skin));
  }
  for (const Mesh& mesh : whole.meshes) {
    if (new_skins[mesh.skin] != kNoNode)
      alone.meshes.emplace_back(mesh).skin = new_skins[mesh.skin];
  }
}

Actor make_actor(std::string name, const Asset& whole, const Armature& armature) {
  const SubSkeleton part(whole.skeleton, armature.nodes);
  Asset alone{.file = whole.file,
              .skeleton = part.skeleton,
              .takes = whole.takes,
              .blend_shapes = whole.blend_shapes,
              .constraints = whole.constraints,
              .warnings = whole.warnings};
  std::vector<int> takes;
  for (const Clip& clip : whole.clips) {
    if (!acts_in(clip, whole.skeleton, armature.top)) continue;
    takes.push_back(static_cast<int>(&clip - whole.clips.data()));
    alone.clips.push_back({clip.name, clip.rate, clip.frame_count, part.pick(clip.tracks),
                           clip.curves, clip.provenance, clip.stepped, clip.timecode});
  }
  for (const auto& [slot, node] : whole.stated_slots) {
    if (part.inner[node] != kNoNode) alone.stated_slots[slot] = part.inner[node];
  }
  add_meshes(whole, part, alone);
  return {std::move(name), std::move(alone), std::move(takes)};
}

}  // namespace

std::vector<Actor> split_actors(const Asset& asset) {
  std::vector<Armature> armatures = find_armatures(asset, {});
  if (armatures.size() < 2) return {};
  std::ranges::sort(armatures, {}, &Armature::top);
  UniqueNames names;
  std::vector<Actor> actors;
  actors.reserve(armatures.size());
  for (const Armature& armature : armatures) {
    actors.push_back(make_actor(names.take(name_of_actor(asset.skeleton, armature, armatures)),
                                asset, armature));
  }
  const auto stands_by = [](const Actor& actor) { return actor.asset.clips.empty(); };
  if (!std::ranges::all_of(actors, stands_by)) std::erase_if(actors, stands_by);
  return actors;
}

std::size_t find_actor(const std::vector<Actor>& actors, const std::string& wanted) {
  const auto named = find_named(actors, wanted, &Actor::name);
  if (named != actors.end()) return named - actors.begin();
  std::vector<std::string> names;
  for (const Actor& actor : actors) {
    if (wanted == std::to_string(names.size() + 1)) return names.size();
    names.push_back(actor.name);
  }
  fail(ErrorKind::Usage, "there is no actor '{}'; give a number from 1, or one of: {}", wanted,
       list_some(names));
}

}  // namespace understudy
