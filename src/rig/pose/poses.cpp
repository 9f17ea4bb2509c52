#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "math/math.h"
#include "rig/joint_names.h"
#include "rig/pose/pose.h"

namespace understudy {
namespace {

/// glTF's inverse bind matrices are optional, and without them every joint is bound at the origin.
bool is_heap(const Skin& skin) {
  return skin.bind.size() > 2 && std::ranges::all_of(skin.bind, [&](const glm::dmat4& bind) {
           return bind[3] == skin.bind.front()[3];
         });
}

}  // namespace

Pose node_pose(const Asset& asset) { return asset.skeleton.to_world(asset.skeleton.rest_pose()); }

std::optional<Pose> bind_pose(const Asset& asset) {
  std::vector<const Skin*> skins;
  for (const Skin& skin : asset.skins) {
    if (!skin.rigid && !skin.joints.empty() && !is_heap(skin)) skins.push_back(&skin);
  }
  if (skins.empty()) return std::nullopt;
  // Where skins disagree, the one with most joints is the body.
  std::ranges::stable_sort(skins, std::greater(), [](const Skin* s) { return s->joints.size(); });

  const Pose rest = node_pose(asset);
  std::vector<std::optional<Transform>> bound(rest.size());
  for (const Skin* skin : skins) {
    for (std::size_t i = 0; i < skin->joints.size(); ++i) {
      const int node = skin->joints[i];
      if (!bound[node]) bound[node] = decompose(skin->bind[i], rest[node].scale);
    }
  }
  Pose world = asset.skeleton.rest_pose();
  for (int node = 0; node < asset.skeleton.size(); ++node) {
    const int parent = asset.skeleton.nodes[node].parent;
    if (parent != kNoNode) world[node] = compose(world[parent], world[node]);
    if (bound[node]) world[node] = *bound[node];
  }
  return world;
}

Pose borrowed_pose(const Asset& asset, const Asset& other) {
  const Pose theirs = bind_pose(other).value_or(node_pose(other));
  const std::vector<int> namesakes = find_namesakes(asset.skeleton, other.skeleton);
  if (2 * std::ranges::count(namesakes, kNoNode) > std::ssize(namesakes)) {
    fail(ErrorKind::Usage,
         "{} has under half of this skeleton's joint names; name a file with the "
         "same skeleton as the reference pose",
         path_to_utf8(other.file.path));
  }
  // Only rotations are borrowed, since the other file may differ in size or units.
  Pose world = asset.skeleton.rest_pose();
  for (int node = 0; node < asset.skeleton.size(); ++node) {
    const int parent = asset.skeleton.nodes[node].parent;
    if (parent != kNoNode) world[node] = compose(world[parent], world[node]);
    if (namesakes[node] != kNoNode) world[node].rotation = theirs[namesakes[node]].rotation;
  }
  return world;
}

std::vector<Pose> motion_samples(const Asset& asset) {
  constexpr std::int64_t kMostSamples = 240;
  // Our own results only echo how the rig was understood, and would make it drift.
  const bool has_others =
      !asset.meshes.empty() ||
      std::ranges::any_of(asset.clips, [](const Clip& clip) { return clip.provenance.empty(); });
  const auto tells = [&](const Clip& clip) { return clip.provenance.empty() || !has_others; };
  std::int64_t total = 0;
  for (const Clip& clip : asset.clips) total += tells(clip) ? clip.frame_count : 0;
  const auto step = static_cast<int>((total / kMostSamples) + 1);
  std::vector<Pose> samples;
  for (const Clip& clip : asset.clips) {
    if (!tells(clip)) continue;
    for (int frame = clip.frame_count > 1 ? 1 : 0; frame < clip.frame_count; frame += step) {
      samples.push_back(asset.skeleton.to_world(clip.pose_at(asset.skeleton, frame)));
    }
  }
  return samples;
}

std::vector<glm::vec3> positions_of(const Pose& world) {
  std::vector<glm::vec3> positions;
  positions.reserve(world.size());
  for (const Transform& transform : world) positions.push_back(transform.translation);
  return positions;
}

std::vector<bool> weighted_joints(const Asset& asset) {
  std::vector<bool> weighted(asset.skeleton.nodes.size());
  for (const Mesh& mesh : asset.meshes) {
    const std::vector<int>& joints = asset.skins[mesh.skin].joints;
    for (const Influence& influence : mesh.influences) weighted[joints[influence.joint]] = true;
  }
  for (const Skin& skin : asset.skins) {
    for (const int joint : skin.joints) weighted[joint] = weighted[joint] || asset.meshes.empty();
  }
  return weighted;
}

Pose to_local(const Skeleton& skeleton, const Pose& world) {
  Pose local = world;
  for (int node = 0; node < skeleton.size(); ++node) {
    const int parent = skeleton.nodes[node].parent;
    if (parent != kNoNode) local[node] = relative_to(world[parent], world[node]);
  }
  return local;
}

Pose rotated(Pose world, const glm::quat& rotation) {
  for (Transform& transform : world) transform = compose({.rotation = rotation}, transform);
  return world;
}

}  // namespace understudy
