#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "check/audit/audit_bends.h"
#include "formats/common/bare_vertices.h"
#include "math/math.h"
#include "rig/pose/pose.h"
#include "rig/rig_data.h"

namespace understudy {
namespace {

using Findings = std::vector<Finding>;

/// For each node, whether it moves another node or a vertex; a marker or a camera does not.
std::vector<bool> carries_something(const Asset& asset) {
  std::vector<bool> carries(asset.skeleton.nodes.size());
  for (const Node& node : asset.skeleton.nodes) {
    if (node.parent != kNoNode) carries[node.parent] = true;
  }
  for (const Mesh& mesh : asset.meshes) {
    const Skin& skin = asset.skins[mesh.skin];
    for (const Influence& influence : mesh.influences) carries[skin.joints[influence.joint]] = true;
  }
  return carries;
}

void audit_scales(const Asset& asset, Findings& findings) {
  const Skeleton& skeleton = asset.skeleton;
  const std::vector<bool> carries = carries_something(asset);
  constexpr float kRounding = 1.01F;
  std::vector<std::string> negative;
  std::vector<std::string> uneven;
  std::vector<std::string> unapplied;
  for (int node = 0; node < skeleton.size(); ++node) {
    if (!carries[node]) continue;
    const glm::vec3 scale = skeleton.nodes[node].rest.scale;
    const glm::vec3 size = glm::abs(scale);
    const float least = std::min({size.x, size.y, size.z});
    const float most = std::max({size.x, size.y, size.z});
    const auto all_three = [&] {
      return fmt::format("{} ({:.3g}, {:.3g}, {:.3g})", joint_label(skeleton, node), scale.x,
                         scale.y, scale.z);
    };
    if (std::min({scale.x, scale.y, scale.z}) < 0.0F) negative.push_back(all_three());
    if (most > kRounding * least) {
      uneven.push_back(all_three());
    } else if (most > kRounding || most < 1.0F / kRounding) {
      unapplied.push_back(fmt::format("{} ({:.3g})", joint_label(skeleton, node), most));
    }
  }
  if (!negative.empty()) {
    findings.push_back({"negative-scale", Severity::Warning,
                        "mirrored by a negative scale: " + list_some(negative, 3),
                        "apply the scale, recalculate the normals and export again; engines turn "
                        "mirrored joints and faces inside out"});
  }
  if (!uneven.empty()) {
    findings.push_back({"non-uniform-scale", Severity::Warning,
                        "scaled unevenly, which shears what turns below: " + list_some(uneven, 3),
                        "apply the scale, or change the bones' lengths instead, and export again"});
  }
  if (!unapplied.empty()) {
    findings.push_back({"unapplied-scale", Severity::Note,
                        "scale is not applied: " + list_some(unapplied, 3),
                        "none for retargeting; if root motion or attachments come out at the wrong "
                        "size in the engine, apply the scale and export again"});
  }
}

void audit_unit(const Asset& asset, const RigData& rig, Findings& findings) {
  if (rig.spec.metres_per_unit || std::abs(rig.true_scale - 1.0F) < 1e-3F) return;
  findings.push_back(
      {"unit", Severity::Warning,
       fmt::format("at the stated {:.4g} m a unit, the legs are {:.3g} m long",
                   asset.file.metres_per_unit, rig.size),
       fmt::format("export again with the right unit; till then {:.4g} m a unit is assumed, and "
                   "\"metres_per_unit\" in a rig file overrules that",
                   asset.file.metres_per_unit * rig.true_scale)});
}

/// Bones are compared with their parents, since a whole skin may be bound in another space.
void audit_bind(const Asset& asset, Findings& findings) {
  constexpr float kMostAngle = 5.0F * kDegree;
  constexpr float kMostStretch = 0.05F;
  const auto bind = bind_pose(asset);
  if (!bind) return;
  const Skeleton& skeleton = asset.skeleton;
  std::vector<bool> bound(skeleton.nodes.size());
  for (const Skin& skin : asset.skins) {
    for (const int joint : skin.joints) bound[joint] = bound[joint] || !skin.rigid;
  }
  const Pose as_bound = to_local(skeleton, *bind);
  std::vector<std::pair<float, int>> moved;
  for (int node = 0; node < skeleton.size(); ++node) {
    const Node& joint = skeleton.nodes[node];
    if (joint.parent == kNoNode || !bound[node] || !bound[joint.parent]) continue;
    const glm::vec3 shift = as_bound[node].translation - joint.rest.translation;
    const float metres = glm::length(shift * (*bind)[joint.parent].scale);
    const bool shifted =
        metres > 0.005F && glm::length(shift) > kMostStretch * glm::length(joint.rest.translation);
    const float angle = angle_between(as_bound[node].rotation, joint.rest.rotation);
    if (angle > kMostAngle || shifted) moved.emplace_back(angle, node);
  }
  if (moved.empty()) return;
  const auto [angle, worst] = std::ranges::max(moved);
  findings.push_back(
      {"node-pose", Severity::Note,
       fmt::format(
           "the node pose is unlike the bind pose at {}: {} is {}",
           count_of(std::ssize(moved), "joint"), joint_label(skeleton, worst),
           angle > kMostAngle ? fmt::format("turned by {:.0f} degrees", angle / kDegree) : "moved"),
       "export in the rest pose, or choose bind or node with `target_pose`"});
}

void audit_roots(const Asset& asset, const Rig* rig, Findings& findings) {
  const Skeleton& skeleton = asset.skeleton;
  const std::vector<bool> carries = carries_something(asset);
  std::vector<std::string> tops;
  for (const int node : top_joints(skeleton)) {
    if (carries[node]) tops.push_back(joint_label(skeleton, node));
  }
  if (tops.empty()) {
    findings.push_back({"no-skeleton", Severity::Warning, "there is no tree of joints",
                        "export again with the armature selected, or rig the mesh first"});
  } else if (tops.size() > 1) {
    findings.push_back(
        {"several-roots", Severity::Warning,
         fmt::format("the skeleton has {} roots: {}", tops.size(), list_some(tops, 4)),
         "parent them to one root bone, or delete the strays; Unreal refuses several roots"});
  } else if (rig == nullptr) {
    findings.push_back({"no-body", Severity::Warning, "no hips were found among the joints",
                        R"(if it is a character, give a rig file: {"slots": {"hips": "JOINT"}})"});
  } else if (rig->mapping().root == kNoNode) {
    findings.push_back({"no-root", Severity::Note,
                        "there is no root joint above the hips, so they carry the travel",
                        "for an engine's root motion, add a bone on the floor as their parent"});
  }
}

void audit_names(const Skeleton& skeleton, Findings& findings) {
  std::map<std::string, int> counts;
  for (const Node& node : skeleton.nodes) counts[node.name] += node.is_joint ? 1 : 0;
  std::vector<std::string> repeated;
  for (const auto& [name, count] : counts) {
    if (count < 2) continue;
    repeated.push_back(fmt::format("{} ({} times)", name.empty() ? "no name" : name, count));
  }
  if (repeated.empty()) return;
  findings.push_back({"duplicate-names", Severity::Warning,
                      "joints share a name: " + list_some(repeated, 4),
                      "rename them, since engines bind animation by name; a rig file can tell them "
                      "apart as \"#index\""});
}

void audit_takes(const Asset& asset, Findings& findings) {
  std::vector<std::string> empty;
  for (const Take& take : asset.takes) {
    if (!take.has_keys) empty.push_back("'" + take.name + "'");
  }
  if (empty.empty()) return;
  findings.push_back({"empty-takes", Severity::Note,
                      "takes with no keys, which are skipped: " + list_some(empty, 4),
                      "if one should move, bake its animation to the joints and export again"});
}

void audit_weights(const Asset& asset, Findings& findings) {
  std::vector<std::string> meshes;
  for (const Mesh& mesh : asset.meshes) {
    const int count = count_bare_vertices(mesh);
    if (count == 0) continue;
    meshes.push_back(fmt::format("{} ({} of {})", mesh.name, count, mesh.positions.size()));
  }
  if (meshes.empty()) return;
  findings.push_back(
      {"unweighted-vertices", Severity::Warning,
       "vertices with no weight, which get those of the nearest vertex: " + list_some(meshes, 4),
       "to choose, weight them yourself; in Blender, Select > All by Trait > "
       "Ungrouped Vertices finds them"});
}

}  // namespace

std::vector<Finding> audit(const Asset& asset, const Rig* rig) {
  Findings findings;
  audit_scales(asset, findings);
  if (rig != nullptr) audit_unit(asset, RigData::of(*rig), findings);
  audit_bind(asset, findings);
  audit_roots(asset, rig, findings);
  audit_names(asset.skeleton, findings);
  audit_takes(asset, findings);
  audit_weights(asset, findings);
  if (rig != nullptr) audit_bends(asset, *rig, findings);
  if (!asset.constraints.empty()) {
    findings.push_back({"constraints", Severity::Note,
                        "constraints are not evaluated: " + list_some(asset.constraints, 4),
                        "bake them to keys before exporting, or let the engine run them"});
  }
  std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
  return findings;
}

}  // namespace understudy
