// The skin of each joint as its outermost points, which is what a support must keep out.
#include <algorithm>
#include <map>

#include "rig/anatomy.h"
#include "rig/shape/body_shape.h"
#include "rig/shape/surface.h"

namespace understudy {

namespace {

constexpr std::size_t kMostLooseLumps = 12;
/// In leg lengths. Shorter hair is not worth moving.
constexpr float kShortestLoose = 0.25F;
constexpr float kLowestLoose = 0.1F;

/// Per joint, points of its skin as offsets from it in the model's axes.
using Clouds = std::map<int, std::vector<glm::vec3>>;

/// `pose` is the one that the points are in.
Lump lump_from(int node, std::span<const glm::vec3> points, const Pose& pose) {
  Lump lump{.node = node};
  for (const glm::vec3& point : points) {
    const glm::vec3 corner = glm::conjugate(pose[node].rotation) * point;
    if (std::ranges::count(lump.corners, corner) == 0) lump.corners.push_back(corner);
    lump.reach = std::max(lump.reach, glm::length(corner));
  }
  return lump;
}

/// The outermost of `points` all around, and more finely downward, where a foot rolls.
std::vector<glm::vec3> rim_of(std::span<const glm::vec3> points) {
  constexpr int kAround = 8;
  constexpr std::array kTilts{10.0F, 40.0F, 75.0F, 125.0F};  // Degrees from straight down.
  std::vector<glm::vec3> rim;
  for (int step = 0; step < kAround; ++step) {
    for (const float tilt : kTilts) {
      const glm::vec3 way = glm::angleAxis(2.0F * kPi * step / kAround, kUp) *
                            glm::angleAxis(tilt * kDegree, kLeft) * -kUp;
      rim.push_back(
          std::ranges::max(points, {}, [&](const glm::vec3& at) { return glm::dot(at, way); }));
    }
  }
  return rim;
}

Clouds clouds_of(std::span<const SurfacePoint> points, const Pose& pose) {
  Clouds clouds;
  for (const auto& [position, owner] : points)
    clouds[owner].push_back(position - pose[owner].translation);
  return clouds;
}

void add_feet(BodyShape& shape, const RigData& rig, const Surfaces& surfaces) {
  Clouds clouds = clouds_of(surfaces.feet, rig.reference);
  for (const Foot& foot : shape.feet) {
    for (const BodyPoint& point : {foot.heel, foot.tip}) {
      if (!surfaces.feet.empty()) break;
      clouds[point.node].push_back(rig.reference[point.node].rotation * point.offset);
    }
  }
  for (const auto& [node, points] : clouds)
    shape.lumps.push_back(lump_from(node, rim_of(points), rig.reference));
}

/// Per joint, some of the vertices that it carries, in the reference pose.
Clouds vertex_clouds(const RigData& rig, const Surfaces& surfaces) {
  constexpr std::size_t kMostVertices = 4000;
  std::size_t count = 0;
  for (const PosedMesh& posed : surfaces.meshes) count += posed.positions.size();
  std::vector<SurfacePoint> points;
  for (const PosedMesh& posed : surfaces.meshes) {
    for (std::size_t at = 0; at < posed.positions.size(); at += 1 + (count / kMostVertices)) {
      if (posed.owners[at] != kNoNode) points.push_back({posed.positions[at], posed.owners[at]});
    }
  }
  return clouds_of(points, rig.reference);
}

void add_body(BodyShape& shape, const RigData& rig, const Surfaces& surfaces) {
  const auto is_wanted = [&](int node) {
    return shape.lump_of(node) == nullptr &&
           std::ranges::none_of(shape.arms, [&](const ArmShape& arm) {
             return !arm.probes.empty() && node != arm.palm.node &&
                    rig.tree.carries(arm.palm.node, node);
           });
  };
  // Vertices show the corners best, but only the spread points are told from clothes.
  const bool is_mannequin = rig.mapping.plan == BodyPlan::Biped && !surfaces.from_mesh;
  const Clouds spread = clouds_of(surfaces.body, rig.aligned);
  for (const auto& [node, points] : is_mannequin ? Clouds() : vertex_clouds(rig, surfaces)) {
    if (!is_wanted(node)) continue;
    const bool is_clothed = surfaces.clothed.contains(node);
    if (is_clothed && spread.contains(node))
      shape.lumps.push_back(lump_from(node, Hull(spread.at(node)).corners(), rig.aligned));
    shape.lumps.push_back(lump_from(node, Hull(points).corners(), rig.reference));
    if (is_clothed) shape.lumps.back().kind = Lump::Kind::Cloth;
  }
  for (const auto& [node, points] : spread) {
    if (is_wanted(node))
      shape.lumps.push_back(lump_from(node, Hull(points).corners(), rig.aligned));
  }
}

/// Per node, the joint that would swing it clear of the floor: its own in a tail, else the first
/// of a chain that hangs from the trunk or the head.
std::vector<int> swinging_joints(const RigData& rig) {
  std::vector<int> swings(rig.skeleton.nodes.size(), kNoNode);
  std::vector<bool> in_trunk(swings.size());
  in_trunk[rig.mapping.node(Slot::Hips)] = true;
  for (const Chain& chain : rig.mapping.chains) {
    for (const int joint : chain.joints) {
      if (chain.role == ChainRole::Tail) swings[joint] = joint;
      if (chain.role == ChainRole::Spine || chain.role == ChainRole::Neck) in_trunk[joint] = true;
    }
  }
  if (const int head = rig.mapping.node(Slot::Head); head != kNoNode) in_trunk[head] = true;
  for (const Chain& chain : rig.mapping.chains) {
    const bool is_extra = chain.role == ChainRole::Other || chain.role == ChainRole::Wing;
    if (is_extra && chain.base != kNoNode && in_trunk[chain.base])
      swings[chain.joints.front()] = chain.joints.front();
  }
  for (const int node : rig.tree.order()) {
    const int parent = rig.tree.parent(node);
    if (swings[node] == kNoNode && parent != kNoNode) swings[node] = swings[parent];
  }
  return swings;
}

void add_loose(BodyShape& shape, const RigData& rig, const Surfaces& surfaces) {
  const std::vector<int> swings = swinging_joints(rig);
  Clouds clouds;
  for (const PosedMesh& posed : surfaces.meshes) {
    for (std::size_t vertex = 0; vertex < posed.owners.size() && !posed.rigid; ++vertex) {
      if (posed.owners[vertex] != kNoNode) continue;
      const std::span influences = posed.mesh->influences_of(vertex);
      if (influences.empty()) continue;
      const int joint = std::ranges::max(influences, {}, &Influence::weight).joint;
      const int node = swings[posed.skin->joints[joint]];
      if (node != kNoNode)
        clouds[node].push_back(posed.positions[vertex] - rig.reference[node].translation);
    }
  }
  const Chain* tail = find_chain(rig.mapping, ChainRole::Tail);
  if (tail != nullptr && !clouds.contains(tail->joints.back())) {
    constexpr float kBareTail = 0.1F;  // The radius of one without skin, in leg lengths.
    for (const glm::vec3& way : {kLeft, kUp, kForward, -kLeft, -kUp, -kForward})
      clouds[tail->joints.back()].push_back(kBareTail * rig.size * way);
  }
  std::vector<std::pair<std::size_t, int>> largest;
  for (const auto& [node, points] : clouds) largest.emplace_back(points.size(), node);
  std::ranges::sort(largest, std::greater{});
  std::size_t count = 0;
  for (const auto& [size, node] : largest) {
    Lump lump = lump_from(node, Hull(clouds[node]).corners(), rig.reference);
    lump.kind = Lump::Kind::Loose;
    const bool in_tail = tail != nullptr && std::ranges::count(tail->joints, node) > 0;
    // What stands on the floor at rest is a leg that the mapping does not know of.
    const float lowest =
        rig.reference[node].translation.y +
        std::ranges::min(clouds[node], {}, [](const glm::vec3& at) { return at.y; }).y;
    const bool hangs = lowest - shape.floor > kLowestLoose * rig.size;
    if (in_tail || (hangs && lump.reach > kShortestLoose * rig.size && count++ < kMostLooseLumps))
      shape.lumps.push_back(std::move(lump));
  }
}

float bulk_of(const RigData& rig, const Surfaces& surfaces) {
  constexpr float kHeightInLegs = 2.1F;
  glm::vec3 low = hip_centre(rig.mapping, rig.aligned);
  glm::vec3 high = low;
  for (const SurfacePoint& point : surfaces.body) {
    low = glm::min(low, point.position);
    high = glm::max(high, point.position);
  }
  return std::max(rig.size, std::max(high.y - low.y, high.z - low.z) / kHeightInLegs);
}

}  // namespace

void fit_lumps(BodyShape& shape, const RigData& rig, const Surfaces& surfaces) {
  shape.bulk = bulk_of(rig, surfaces);
  add_feet(shape, rig, surfaces);
  add_body(shape, rig, surfaces);
  add_loose(shape, rig, surfaces);
}

}  // namespace understudy
