// Turns a blueprint into an asset, in some unit, axes and order of nodes.
#include <algorithm>

#include "rig/generator/blueprint.h"
#include "rig/pose/pose.h"

namespace understudy::test {

namespace {

/// The bones in a random order, parents first.
std::vector<int> shuffled_order(const Blueprint& rig, Dice& dice) {
  std::vector<int> order;
  std::vector<int> ready;
  const auto release_children = [&](int parent) {
    for (int bone = 0; bone < std::ssize(rig.bones); ++bone) {
      if (rig.bones[bone].parent == parent) ready.push_back(bone);
    }
  };
  for (release_children(kNoNode); !ready.empty(); release_children(order.back())) {
    std::swap(ready[dice.below(ready.size())], ready.back());
    order.push_back(ready.back());
    ready.pop_back();
  }
  return order;
}

Transform choose_placement(Blueprint& rig, Dice& dice) {
  const int axes = dice.weighted({66, 10, 14, 10});
  rig.has(axes > 0, "axes " + std::to_string(axes));
  const std::array rotations{kIdentity, glm::angleAxis(kPi, kUp), glm::angleAxis(kPi / 2.0F, kLeft),
                             dice.rotation()};
  return {.rotation = rotations[axes],
          .scale = glm::vec3(std::pow(10.0F, dice.weighted({10, 60, 10, 20}) - 1.0F))};
}

/// A tube around the bone. Its first ring is shared with the joint that leads it.
void add_tube(Mesh& mesh, const Bone& bone, const Transform& placement, int joint, int leader,
              Dice& dice) {
  constexpr std::uint32_t kAround = 5;
  constexpr std::uint32_t kRings = 3;
  const glm::vec3 along = unit_or(bone.tail - bone.at, kUp);
  const glm::vec3 aside = bone.radius * dice.between(0.8F, 1.25F) * any_perpendicular(along);
  const glm::vec3 shift = dice.within(0.3F * bone.radius);
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (std::uint32_t ring = 0; ring < kRings; ++ring) {
    for (std::uint32_t step = 0; step < kAround; ++step) {
      const glm::vec3 centre = glm::mix(bone.at, bone.tail, ring / (kRings - 1.0F)) + shift;
      const glm::quat around = glm::angleAxis(2.0F * kPi * step / kAround, along);
      mesh.positions.push_back(transform_point(placement, centre + (around * aside)));
      const bool shared = ring == 0 && leader != kNoNode;
      mesh.influences.push_back({joint, shared ? 0.6F : 1.0F});
      if (shared) mesh.influences.push_back({leader, 0.4F});
      mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
      if (ring == 0) continue;
      const std::uint32_t here = first + (ring * kAround) + step;
      const std::uint32_t next = first + (ring * kAround) + ((step + 1) % kAround);
      mesh.triangles.emplace_back(here, here - kAround, next);
      mesh.triangles.emplace_back(next, here - kAround, next - kAround);
    }
  }
}

/// `nodes` has one for each bone.
void add_skin(Asset& asset, Blueprint& rig, Dice& dice, const std::vector<int>& nodes,
              const Transform& placement) {
  // An automatic rigger's weights are smeared, and some joints get none.
  const bool sloppy = rig.has(dice.chance(0.15F), "sloppy skin");
  const bool rigid = dice.chance(0.2F);
  Mesh mesh{.influence_starts = {0}};
  for (std::size_t index = 0; index < rig.bones.size(); ++index) {
    Bone bone = rig.bones[index];
    if (bone.radius == 0.0F) continue;
    int leader = bone.leader != kNoNode ? bone.leader : bone.parent;
    if (leader != kNoNode && rig[leader].radius == 0.0F) leader = kNoNode;
    if (sloppy) bone.radius *= dice.scale(0.7F, 2.5F);
    if (sloppy) bone.at += dice.within(0.04F);
    const bool lost = sloppy && leader != kNoNode && dice.chance(0.08F);
    add_tube(mesh, bone, placement, nodes[lost ? leader : index],
             leader == kNoNode || rigid ? kNoNode : nodes[leader], dice);
  }
  mesh.surfaces.push_back({.triangle_count = static_cast<std::uint32_t>(mesh.triangles.size())});
  asset.meshes.push_back(std::move(mesh));
  Skin& skin = asset.skins.emplace_back();
  for (const Transform& joint : node_pose(asset)) {
    skin.joints.push_back(static_cast<int>(skin.joints.size()));
    skin.bind.push_back(to_matrix(joint));
  }
}

Blueprint draw_up(Dice& dice, bool named) {
  Blueprint rig{.words = choose_words(dice), .named = named};
  rig.skinned = rig.has(dice.chance(0.55F), "skin");
  rig.has_ends = dice.chance(0.5F);
  if (dice.chance(0.1F)) {
    add_quadruped(rig, dice);
  } else {
    add_biped(rig, dice);
  }
  add_extras(rig, dice);
  strike_rest_pose(rig, dice);
  // A scan or a calibrated actor is not quite symmetric.
  const float unevenness = rig.has(dice.chance(0.15F), "uneven") ? dice.scale(0.002F, 0.02F) : 0.0F;
  for (Bone& bone : rig.bones)
    bone.at += unevenness * glm::sin(glm::vec3(5.0F, 7.0F, 9.0F) * (bone.at.x + bone.at.y));
  return rig;
}

void copy_answers(const Blueprint& rig, const std::vector<int>& nodes, GeneratedRig& made) {
  for (int slot = 0; slot < kSlotCount; ++slot) {
    for (const int bone : rig.answers[slot])
      made.answers[slot].push_back(bone == kNoNode ? kNoNode : nodes[bone]);
    if (made.answers[slot].empty()) made.answers[slot] = {kNoNode};
  }
}

/// `stretch` lengthens the limbs.
void add_frame(Clip& clip, const Blueprint& rig, const std::vector<int>& order, const Pose& local,
               float stretch) {
  for (std::size_t node = 0; node < order.size(); ++node) {
    const bool is_limb = rig.bones[order[node]].side != Side::Centre;
    clip.tracks[node].translations.push_back(local[node].translation * (is_limb ? stretch : 1.0F));
    clip.tracks[node].rotations.push_back(local[node].rotation);
  }
}

}  // namespace

GeneratedRig generate_rig(unsigned seed, bool named) {
  constexpr int kFrames = 12;
  Dice dice(seed);
  Blueprint rig = draw_up(dice, named);
  const bool placeless = rig.has(dice.chance(0.06F) && named && !rig.skinned, "no positions");
  if (placeless) {
    for (Bone& bone : rig.bones) bone.at = glm::vec3(0.0F);
  }
  const std::vector<std::string> names = full_names(rig, dice);
  const std::vector<int> order = shuffled_order(rig, dice);
  const Transform placement = choose_placement(rig, dice);
  std::vector<int> nodes(order.size());
  for (int node = 0; node < std::ssize(order); ++node) nodes[order[node]] = node;

  GeneratedRig made{.plan = rig.plan, .named = named};
  Skeleton& skeleton = made.asset.skeleton;
  std::vector<glm::quat> axes;
  const bool own_axes = dice.chance(0.7F);
  for (const int bone : order) {
    skeleton.nodes.push_back({names[bone],
                              rig[bone].parent == kNoNode ? kNoNode : nodes[rig[bone].parent],
                              {},
                              rig[bone].is_joint});
    axes.push_back(own_axes ? dice.rotation() : kIdentity);
  }
  const auto local_pose = [&](const std::vector<Transform>& moves) {
    Pose world;
    for (const int bone : order) {
      world.push_back(compose(placement, compose(moves[bone], {rig[bone].at, axes[nodes[bone]]})));
      world.back().scale = glm::vec3(1.0F);
    }
    return to_local(skeleton, world);
  };
  const float vigour = dice.scale(0.25F, 1.0F);
  const bool posed = rig.has(dice.chance(0.2F) && !rig.skinned, "no rest pose");
  const Pose rest =
      local_pose(posed ? random_frame(rig, dice, vigour) : std::vector<Transform>(order.size()));
  for (int node = 0; node < skeleton.size(); ++node) skeleton.nodes[node].rest = rest[node];
  if (rig.skinned) add_skin(made.asset, rig, dice, nodes, placement);
  if (rig.has(dice.chance(0.45F) && !placeless, "clip")) {
    Clip& clip =
        made.asset.clips.emplace_back(Clip{"clip", {}, kFrames, std::vector<Track>(order.size())});
    const float squash = rig.has(dice.chance(0.1F), "stretchy") ? 0.15F : 0.0F;
    for (int frame = 0; frame < kFrames; ++frame) {
      const Pose local = local_pose(random_frame(rig, dice, vigour));
      add_frame(clip, rig, order, local, dice.between(1.0F - squash, 1.0F + squash));
    }
  }
  copy_answers(rig, nodes, made);
  made.traits = rig.traits;
  return made;
}

}  // namespace understudy::test
