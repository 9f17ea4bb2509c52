// Bends each shoulder, elbow, hip and knee, and looks for skin that tears or collapses.
#include "check/audit/audit_bends.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/slots.h"
#include "base/text.h"
#include "math/math.h"
#include "math/skinning.h"
#include "rig/anatomy.h"
#include "rig/rig_data.h"

namespace understudy {
namespace {

/// A rotation of a left joint from the T-pose, to where any walk or sitting clip takes it.
struct TestBend {
  const char* name;
  Slot slot;
  glm::vec3 axis;
  float degrees;
};

const std::array kTestBends{TestBend{"shoulder", Slot::LeftUpperArm, {0, 0, 1}, -60.0F},
                            TestBend{"elbow", Slot::LeftLowerArm, {0, 1, 0}, -90.0F},
                            TestBend{"hip", Slot::LeftUpperLeg, {1, 0, 0}, -60.0F},
                            TestBend{"knee", Slot::LeftLowerLeg, {1, 0, 0}, 90.0F}};

// Sound weights blend only near the joint, so sound skin strays by less than the limb's girth.
// Both limits are in the larger of leg length and torso length.
constexpr float kTear = 0.25F;
constexpr float kCollapse = 0.12F;
constexpr float kTornEdge = 3.0F;  // Times its length; a low-poly mesh has long edges to stretch.

struct Strain {
  float tear = 0.0F;      ///< Metres that an edge grows.
  float collapse = 0.0F;  ///< Metres that a vertex sinks towards the joint.
};

Strain strain_of(const Mesh& mesh, std::span<const glm::vec3> before,
                 std::span<const glm::vec3> after, const glm::vec3& pivot) {
  Strain strain;
  const auto weighted = [&](unsigned vertex) {
    return mesh.influence_starts[vertex] != mesh.influence_starts[vertex + 1];
  };
  for (const glm::uvec3& corners : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const unsigned a = corners[corner];
      const unsigned b = corners[(corner + 1) % 3];
      if (!weighted(a) || !weighted(b)) continue;  // They have a finding of their own.
      const float was = glm::distance(before[a], before[b]);
      const float is = glm::distance(after[a], after[b]);
      if (is > kTornEdge * was) strain.tear = std::max(strain.tear, is - was);
      strain.collapse = std::max(strain.collapse,
                                 glm::distance(before[a], pivot) - glm::distance(after[a], pivot));
    }
  }
  return strain;
}

/// The places of one kind of fault, and its worst case.
struct Faults {
  std::vector<std::string> positions;
  float worst = 0.0F;
  std::string mesh;

  void add(const std::string& joint_name, const Mesh& in, float metres) {
    if (positions.empty() || positions.back() != joint_name) positions.push_back(joint_name);
    if (metres <= worst) return;
    worst = metres;
    mesh = in.name;
  }
};

}  // namespace

void audit_bends(const Asset& asset, const Rig& rig, std::vector<Finding>& findings) {
  const RigData& data = RigData::of(rig);
  const float size = std::max(data.size, torso_length(data.mapping, data.aligned));
  std::vector<std::vector<glm::vec3>> straight;
  straight.reserve(asset.meshes.size());
  for (const Mesh& mesh : asset.meshes) {
    straight.push_back(skin_vertices(mesh, asset.skins[mesh.skin], data.aligned));
  }
  Faults tears;
  Faults collapses;
  const auto try_bend = [&](const TestBend& bend, Side side) {
    const int joint = data.mapping.node(on_side(side, bend.slot));
    if (joint == kNoNode) return;
    const glm::quat rotation = glm::angleAxis(bend.degrees * kDegree, bend.axis);
    Pose bent = data.aligned;
    data.tree.rotate(bent, joint,
                     side == Side::Left ? rotation : through_mirrors(rotation, {-1, 1, 1}));
    const std::string joint_name =
        (side == Side::Left ? "left " : "right ") + std::string(bend.name);
    for (std::size_t index = 0; index < asset.meshes.size(); ++index) {
      const Mesh& mesh = asset.meshes[index];
      const Strain strain =
          strain_of(mesh, straight[index], skin_vertices(mesh, asset.skins[mesh.skin], bent),
                    bent[joint].translation);
      if (strain.tear > kTear * size) tears.add(joint_name, mesh, strain.tear);
      if (strain.collapse > kCollapse * size) collapses.add(joint_name, mesh, strain.collapse);
    }
  };
  for (const TestBend& bend : kTestBends) {
    for (const Side side : kSides) try_bend(bend, side);
  }

  const float to_centimetres = 100.0F * data.true_scale;
  if (!tears.positions.empty()) {
    findings.push_back(
        {"weights-tear", Severity::Warning,
         fmt::format("in a test bend the skin tears at the {}: an edge of {} grows by {:.0f} cm",
                     list_some(tears.positions, 8), tears.mesh, tears.worst * to_centimetres),
         "bend that joint in your modeller, and take the spiking vertices out of the far bone's "
         "weights, or smooth them"});
  }
  if (!collapses.positions.empty()) {
    findings.push_back(
        {"weights-collapse", Severity::Warning,
         fmt::format("in a test bend the skin collapses at the {}: {} sinks by {:.0f} cm",
                     list_some(collapses.positions, 8), collapses.mesh,
                     collapses.worst * to_centimetres),
         "keep the blend between two bones near their joint, and give the rest of the limb to its "
         "own bone"});
  }
}

}  // namespace understudy
