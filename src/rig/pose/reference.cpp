
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "math/euler.h"
#include "math/math.h"
#include "rig/anatomy.h"
#include "rig/joint_names.h"
#include "rig/pose/pose.h"
#include "understudy/rig.h"

namespace understudy {
namespace {

/// A world pose in the asset's space; none for a pose that is yet to be recovered.
struct Candidate {
  PoseOrigin origin = PoseOrigin::Recovered;
  Pose world;
};

Pose first_frame(const Asset& asset, const Clip& clip) {
  return asset.skeleton.to_world(clip.pose_at(asset.skeleton, 0));
}

bool named_as_rest(const Clip& clip) {
  const std::string name = loose_name(clip.name);
  return std::ranges::any_of(
      std::array{"tpose", "apose", "bindpose", "restpose", "refpose", "referencepose"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

/// Whether the body is rigid meshes on its joints, with no skin.
bool is_made_of_parts(const Asset& asset) {
  constexpr int kFewestParts = 5;
  return !bind_pose(asset) && !asset.meshes.empty() &&
         std::ranges::count(weighted_joints(asset), true) >= kFewestParts;
}

/// An exporter that has no rest pose to write leaves the nodes at a clip's first frame.
bool nodes_hold_a_frame(const Asset& asset) {
  constexpr float kSame = 0.5F * kDegree;
  return std::ranges::any_of(asset.clips, [&](const Clip& clip) {
    return !named_as_rest(clip) &&
           std::ranges::equal(clip.pose_at(asset.skeleton, 0), asset.skeleton.nodes,
                              [](const Transform& a, const Node& b) {
                                return !differ(a.rotation, b.rest.rotation, kSame);
                              });
  });
}

Candidate best_stance(const Asset& asset, const Mapping& mapping) {
  // A rigger chose the bind pose, so it may stoop or be a little lopsided.
  constexpr float kLopsided = 15.0F * kDegree;
  if (auto bind = bind_pose(asset); bind && asymmetry(mapping, *bind) < kLopsided) {
    return {PoseOrigin::Bind, *std::move(bind)};
  }
  if (is_made_of_parts(asset) && asymmetry(mapping, node_pose(asset)) < kLopsided) {
    return {PoseOrigin::Node, node_pose(asset)};
  }
  std::vector<Candidate> candidates{{PoseOrigin::Node, node_pose(asset)}};
  for (const Clip& clip : asset.clips) {
    if (named_as_rest(clip)) candidates.push_back({PoseOrigin::Take, first_frame(asset, clip)});
  }
  if (!asset.clips.empty()) {
    candidates.push_back({PoseOrigin::FirstFrame, first_frame(asset, asset.clips.front())});
  }
  for (Candidate& candidate : candidates) {
    // No captured frame is as symmetric as a pose that was set.
    const float most = (candidate.origin == PoseOrigin::Node ? 5.0F : 3.0F) * kDegree;
    if (stands(mapping, candidate.world) && asymmetry(mapping, candidate.world) < most) {
      return std::move(candidate);
    }
  }
  return {};
}

Candidate requested_stance(const Asset& asset, const Mapping& mapping, const PoseSpec& spec,
                           const PoseReader& read) {
  switch (spec.origin) {
    case PoseOrigin::Automatic:
      return best_stance(asset, mapping);
    case PoseOrigin::Bind:
      if (auto bind = bind_pose(asset)) return {spec.origin, *std::move(bind)};
      fail(ErrorKind::Usage, "there is no skin, so no bind pose; choose another reference pose");
    case PoseOrigin::Node:
      return {spec.origin, node_pose(asset)};
    case PoseOrigin::FirstFrame:
      if (!asset.clips.empty()) return {spec.origin, first_frame(asset, asset.clips.front())};
      fail(ErrorKind::Usage, "there is no clip, so no first frame; choose another reference pose");
    case PoseOrigin::Take: {
      const auto take = find_named(asset.clips, spec.take, &Clip::name);
      if (take != asset.clips.end()) return {spec.origin, first_frame(asset, *take)};
      std::vector<std::string> names(asset.clips.size());
      std::ranges::transform(asset.clips, names.begin(), &Clip::name);
      fail(ErrorKind::Usage, "there is no take '{}' for the reference pose; {}", spec.take,
           suggest(spec.take, names));
    }
    case PoseOrigin::File:
      if (read) return {spec.origin, borrowed_pose(asset, read(spec.file))};
      fail(ErrorKind::Usage, "the reference pose is in a file, and the rig was given no reader");
    case PoseOrigin::Recovered:
      break;
  }
  return {};
}

glm::quat find_model_space(const RigData& rig, const Candidate& stance,
                           std::span<const Pose> samples, bool skinned) {
  // A frame or another file shows how the body stands, but not where this file's forward is.
  const bool is_rest = stance.origin == PoseOrigin::Bind || stance.origin == PoseOrigin::Node;
  glm::quat rotation = is_rest ? upright_rotation(rig.mapping, stance.world) : kIdentity;
  if (const auto up = skinned ? std::nullopt : up_in_motion(rig.mapping, samples)) {
    if (angle_between(rotation * *up, kUp) > kPi / 4.0F) rotation = arc(*up, kUp);
  }
  if (rig.spec.up && angle_between(rotation * to_vector(*rig.spec.up), kUp) > 1e-3F) {
    rotation = arc(to_vector(*rig.spec.up), kUp);
  }
  if (!rig.spec.forward) return rotation;
  const glm::vec3 up = glm::conjugate(rotation) * kUp;
  if (std::abs(glm::dot(up, to_vector(*rig.spec.forward))) > 0.9F) {
    fail(ErrorKind::Usage, "forward cannot be {}, as that is the vertical; set 'up' too",
         word_for(*rig.spec.forward));
  }
  return model_rotation(up, to_vector(*rig.spec.forward));
}

/// A foot that is an IK target moves no skin, so it may be bound anywhere. The node pose shows
/// where on the leg it belongs.
void gather_loose_joints(RigData& rig, const Asset& asset) {
  if (asset.meshes.empty()) return;
  const std::vector<bool> weighted = weighted_joints(asset);
  const Pose nodes = node_pose(asset);
  for (const Limb& limb : find_limbs(rig.mapping)) {
    if (weighted[limb.end] || rig.tree.parent(limb.end) == rig.skeleton.nodes[limb.end].parent)
      continue;
    const glm::vec3 position = transform_point(
        rig.reference[limb.lower], relative_to(nodes[limb.lower], nodes[limb.end]).translation);
    rig.tree.shift(rig.reference, limb.end, position - rig.reference[limb.end].translation);
  }
}

PoseSpec pose_in_use(const RigSpec& spec, const Asset& asset) {
  if (spec.pose.empty()) return spec.poses.size() == 1 ? spec.poses.begin()->second : PoseSpec{};
  std::vector<std::string> known;
  std::vector<PoseSpec> poses;
  const auto offer = [&](std::string_view name, const PoseSpec& pose) {
    known.emplace_back(name);
    poses.push_back(pose);
  };
  for (const auto& [name, pose] : spec.poses) offer(name, pose);
  for (const PoseOrigin origin : {PoseOrigin::Automatic, PoseOrigin::Bind, PoseOrigin::Node,
                                  PoseOrigin::FirstFrame, PoseOrigin::Recovered}) {
    offer(word_for(origin), {.origin = origin});
  }
  for (const Clip& clip : asset.clips) {
    offer(clip.name, {.origin = PoseOrigin::Take, .take = clip.name});
  }
  const auto found = find_named(known, spec.pose);
  if (found != known.end()) return poses[found - known.begin()];
  fail(ErrorKind::Usage, "there is no reference pose '{}'; {}", spec.pose,
       suggest(spec.pose, known));
}

}  // namespace

std::vector<Pose> choose_reference(RigData& rig, const Asset& asset, std::vector<Pose> samples,
                                   const PoseReader& read) {
  const PoseSpec spec = pose_in_use(rig.spec, asset);
  const Candidate stance = requested_stance(asset, rig.mapping, spec, read);
  const auto bind = bind_pose(asset);
  rig.origin = stance.origin;
  const bool recovering = rig.origin == PoseOrigin::Recovered;
  if (recovering && samples.empty()) samples.push_back(bind.value_or(node_pose(asset)));
  rig.to_model = find_model_space(rig, stance, samples, bind.has_value());
  for (Pose& sample : samples) sample = rotated(std::move(sample), rig.to_model);

  if (recovering) {
    rig.reference = recover_stance(rig, samples);
  } else {
    rig.reference = rotated(stance.world, rig.to_model);
    const glm::quat upright = upright_rotation(rig.mapping, rig.reference);
    if (angle_between(upright, kIdentity) > 1e-3F) {
      rig.tree.rotate(rig.reference, rig.mapping.node(Slot::Hips), upright);
    }
  }
  if (rig.origin == PoseOrigin::Bind) gather_loose_joints(rig, asset);
  rig.size = body_size(rig.mapping, rig.reference);

  // A skin settles how the body stands. A bare skeleton leaves that to its motion, and the zero
  // pose of BVH and ASF is a diagram: its feet need not be flat, nor on the floor.
  const bool is_diagram = asset.file.format == Format::Bvh || asset.file.format == Format::Acclaim;
  rig.is_modelled = rig.origin == PoseOrigin::Bind ||
                    (rig.origin == PoseOrigin::Node && !is_diagram && !nodes_hold_a_frame(asset));
  const bool settled = (bind || is_made_of_parts(asset)) &&
                       (rig.origin == PoseOrigin::Bind || rig.origin == PoseOrigin::Node);
  if (is_diagram && !recovering) flatten_feet(rig.reference, rig, samples, 35.0F * kDegree);
  if (!settled) place_on_floor(rig, samples, !is_diagram && !recovering);
  if (!is_diagram && !recovering) samples.clear();
  return samples;
}

void apply_offsets(RigData& rig, const Asset& asset) {
  const PoseSpec spec = pose_in_use(rig.spec, asset);
  std::vector<glm::quat> rotations(rig.skeleton.nodes.size(), kIdentity);
  for (const auto& [label, degrees] : spec.offsets) {
    rotations[find_joint(rig.skeleton, label, "a pose offset")] = from_euler(degrees, {0, 1, 2});
  }
  // Children first, so that each rotation is about the axes of the unedited T-pose.
  const auto order = rig.tree.order();
  std::for_each(order.rbegin(), order.rend(), [&](int node) {
    if (rotations[node] != kIdentity) rig.tree.rotate(rig.aligned, node, rotations[node]);
  });
}

}  // namespace understudy
