#include "rig/shape/surface.h"

#include <algorithm>

#include "base/slots.h"
#include "math/skinning.h"
#include "rig/anatomy.h"
#include "rig/shape/body_point.h"

namespace understudy {
namespace {

constexpr float kSurfacePoints = 9000.0F;
constexpr float kHandDensity = 5.0F;

constexpr float kShortChain = 0.15F;  ///< Leg lengths.

/// Further toes, or the joints of a long one.
bool is_on_foot(const RigData& rig, const Chain& chain) {
  return std::ranges::any_of(kSides, [&](Side side) {
    const int foot = rig.mapping.node(on_side(side, Slot::LeftFoot));
    return foot != kNoNode && rig.tree.carries(foot, chain.joints.front());
  });
}

/// Per node, the joint whose body part its skin belongs to; kNoNode for what hangs loose.
std::vector<int> part_owners(const RigData& rig) {
  constexpr int kInherits = -2;
  std::vector<int> owners(rig.skeleton.nodes.size(), kInherits);
  owners[rig.mapping.node(Slot::Hips)] = rig.mapping.node(Slot::Hips);
  for (const Chain& chain : rig.mapping.chains) {
    const bool extra = chain.role == ChainRole::Tail || chain.role == ChainRole::Wing ||
                       chain.role == ChainRole::Other;
    if (extra && is_on_foot(rig, chain)) continue;
    // The first joint of a short extra chain may well be a jaw or a breast.
    const float length =
        glm::length(offset_between(rig.reference, chain.joints.front(), chain.joints.back()));
    const bool keeps_first = extra && length < kShortChain * rig.size;
    for (const int joint : std::span(chain.joints).subspan(keeps_first ? 1 : 0))
      owners[joint] = extra ? kNoNode : joint;
  }
  for (const int node : rig.tree.order()) {
    const int parent = rig.tree.parent(node);
    if (owners[node] == kInherits) owners[node] = parent == kNoNode ? kNoNode : owners[parent];
  }
  return owners;
}

/// The part with the most weight on a vertex, counting its twist and corrective joints too.
int vertex_owner(std::span<const Influence> influences, const std::vector<int>& joint_owners) {
  int best = kNoNode;
  float most = 0.0F;
  for (const Influence& candidate : influences) {
    const int owner = joint_owners[candidate.joint];
    if (candidate.weight > 0.5F) return owner;
    float sum = 0.0F;
    for (const Influence& other : influences) {
      sum += other.weight * static_cast<float>(joint_owners[other.joint] == owner);
    }
    if (sum > 0.5F) return owner;
    if (sum > most) std::tie(best, most) = std::pair{owner, sum};
  }
  return best;
}

std::vector<PosedMesh> pose_meshes(const RigData& rig, const Asset& asset,
                                   std::vector<glm::vec3>& centres) {
  const std::vector<int> owners = part_owners(rig);
  std::vector<glm::dvec4> sums(owners.size(), glm::dvec4(0.0));
  std::vector<PosedMesh> meshes;
  for (const Mesh& mesh : asset.meshes) {
    const Skin& skin = asset.skins[mesh.skin];
    PosedMesh posed{&mesh, &skin, skin.rigid, skin_vertices(mesh, skin, rig.reference)};
    posed.owners.resize(posed.positions.size());
    std::vector<int> joint_owners;
    joint_owners.reserve(skin.joints.size());
    for (const int node : skin.joints) joint_owners.push_back(owners[node]);
    for (std::size_t vertex = 0; vertex < posed.positions.size(); ++vertex) {
      const std::span influences = mesh.influences_of(vertex);
      posed.owners[vertex] = vertex_owner(influences, joint_owners);
      for (const auto& [joint, weight] : influences) {
        sums[skin.joints[joint]] += weight * glm::vec4(posed.positions[vertex], 1.0F);
      }
    }
    meshes.push_back(std::move(posed));
  }
  for (std::size_t node = 0; node < sums.size(); ++node) {
    const glm::dvec4& sum = sums[node];
    centres.push_back(sum.w > 0.0 ? glm::vec3(sum / sum.w) : rig.reference[node].translation);
  }
  return meshes;
}

/// A rigid mesh on a part that has skin is a sword, a shield or a cape. On the head it is a helmet.
void disown_things_held(std::vector<PosedMesh>& meshes, const RigData& rig) {
  std::vector<bool> skinned(rig.skeleton.nodes.size());
  for (const PosedMesh& posed : meshes) {
    for (const int owner : posed.owners) {
      if (!posed.rigid && owner != kNoNode) skinned[owner] = owner != rig.mapping.node(Slot::Head);
    }
  }
  for (PosedMesh& posed : meshes) {
    for (int& owner : posed.owners) {
      if (posed.rigid && owner != kNoNode && skinned[owner]) owner = kNoNode;
    }
  }
}

std::vector<SurfacePoint> spread_points(const std::vector<PosedMesh>& meshes, const RigData& rig) {
  std::vector<float> density(rig.skeleton.nodes.size(), 1.0F);
  for (const Side side : kSides) {
    const auto arm = find_arm(rig.mapping, side);
    if (!arm) continue;
    for (const int node : rig.tree.branch(arm->end)) density[node] = kHandDensity;
  }
  const auto each_triangle = [&](const auto& visit) {
    for (const PosedMesh& posed : meshes) {
      for (const glm::uvec3& corners : posed.mesh->triangles) {
        if (posed.owners[corners.x] != kNoNode) visit(posed, corners);
      }
    }
  };
  double total = 0.0;
  std::vector<float> areas;
  each_triangle([&](const PosedMesh& posed, const glm::uvec3& corners) {
    const glm::vec3& a = posed.positions[corners.x];
    const glm::vec3 cross =
        glm::cross(posed.positions[corners.y] - a, posed.positions[corners.z] - a);
    total += areas.emplace_back(glm::length(cross) * density[posed.owners[corners.x]]);
  });

  std::vector<SurfacePoint> points;
  if (!(total > 0.0) || !std::isfinite(total)) return points;
  double owed = 0.0;
  glm::vec2 cursor(0.5F);
  auto area = areas.begin();
  each_triangle([&](const PosedMesh& posed, const glm::uvec3& corners) {
    for (owed += *area++ / total * kSurfacePoints; owed >= 1.0; owed -= 1.0) {
      // Steps of the plastic number cover a square evenly, with no random numbers.
      cursor = glm::fract(cursor + glm::vec2(0.7548777F, 0.5698403F));
      const glm::vec2 uv = cursor.x + cursor.y > 1.0F ? 1.0F - cursor : cursor;
      const std::array shares{1.0F - uv.x - uv.y, uv.x, uv.y};
      const int owner = posed.owners[corners[std::ranges::max_element(shares) - shares.begin()]];
      if (owner == kNoNode) continue;
      glm::vec3 position(0.0F);
      for (int corner = 0; corner < 3; ++corner) {
        position += posed.positions[corners[corner]] * shares[corner];
      }
      points.push_back({BodyPoint::at(rig.reference, owner, position).in(rig.aligned), owner});
    }
  });
  return points;
}

std::vector<SurfacePoint> foot_vertices(const std::vector<PosedMesh>& meshes, const RigData& rig,
                                        bool whole_legs) {
  std::vector<bool> is_foot(rig.skeleton.nodes.size());
  for (const Chain& chain : rig.mapping.chains) {
    if (chain.role != ChainRole::Leg && chain.role != ChainRole::Foreleg) continue;
    for (const int node :
         rig.tree.branch(whole_legs ? chain.joints.front() : foot_of(rig.mapping, chain)))
      is_foot[node] = true;
  }
  std::vector<SurfacePoint> points;
  for (const PosedMesh& posed : meshes) {
    for (std::size_t vertex = 0; vertex < posed.positions.size(); ++vertex) {
      const int owner = posed.owners[vertex];
      if (owner != kNoNode && is_foot[owner]) points.push_back({posed.positions[vertex], owner});
    }
  }
  return points;
}

}  // namespace

Surfaces find_surfaces(const RigData& rig, const Asset& asset) {
  Surfaces surfaces;
  std::vector<PosedMesh>& meshes = surfaces.meshes;
  meshes = pose_meshes(rig, asset, surfaces.centres);
  disown_things_held(meshes, rig);
  surfaces.feet = foot_vertices(meshes, rig, false);
  // Peg legs have no skin on their feet.
  if (surfaces.feet.empty()) surfaces.feet = foot_vertices(meshes, rig, true);
  return surfaces;
}

void spread_over_body(const RigData& rig, Surfaces& surfaces) {
  surfaces.body = spread_points(surfaces.meshes, rig);
  if (rig.mapping.plan != BodyPlan::Biped) return;
  // A mesh that is only a prop or a marker says nothing of the body.
  std::vector<int> tops;
  for (const Chain& chain : rig.mapping.chains) {
    if (chain.role == ChainRole::Arm || chain.role == ChainRole::Leg)
      tops.push_back(chain.joints.front());
  }
  surfaces.from_mesh = !tops.empty() && std::ranges::all_of(tops, [&](int top) {
    return std::ranges::any_of(surfaces.body, [&](const SurfacePoint& point) {
      return rig.tree.carries(top, point.owner);
    });
  });
  if (surfaces.from_mesh) {
    drop_loose_clothes(rig, surfaces);
  } else {
    surfaces.body = mannequin_surface(rig);
  }
}

}  // namespace understudy
