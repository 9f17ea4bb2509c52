#include "check/preview/model.h"

#include <algorithm>
#include <set>

#include "check/metrics/flesh.h"
#include "math/math.h"
#include "math/skinning.h"
#include "rig/anatomy.h"

namespace understudy::preview {
namespace {
using measure::Performance;

/// A cone with round ends.
void add_stick(Model& model, const glm::vec3& from, const glm::vec3& to, float from_radius,
               float to_radius, const glm::vec3& colour) {
  constexpr unsigned kAround = 16;
  constexpr unsigned kRingsPerEnd = 6;
  const glm::vec3 axis = unit_or(to - from, kUp);
  const glm::vec3 side = any_perpendicular(axis);
  const auto first = static_cast<unsigned>(model.positions.size());
  for (unsigned ring = 0; ring < 2 * kRingsPerEnd; ++ring) {
    const bool far = ring >= kRingsPerEnd;
    const float latitude = kPi / 2 * static_cast<float>(far ? ring - 1 : ring) / (kRingsPerEnd - 1);
    for (unsigned i = 0; i < kAround; ++i) {
      const glm::vec3 out = glm::angleAxis(2 * kPi * static_cast<float>(i) / kAround, axis) * side;
      const glm::vec3 normal = out * std::sin(latitude) - axis * std::cos(latitude);
      model.positions.push_back(far ? to + to_radius * normal : from + from_radius * normal);
      model.normals.push_back(normal);
      if (ring == 0) continue;
      const unsigned here = first + (ring * kAround) + i;
      const unsigned next = first + (ring * kAround) + ((i + 1) % kAround);
      model.triangles.emplace_back(here - kAround, next - kAround, next);
      model.triangles.emplace_back(here - kAround, next, here);
    }
  }
  model.colours.resize(model.triangles.size(), colour);
}

/// In metres, at the chain's start and end.
std::pair<float, float> stick_radii(ChainRole role) {
  switch (role) {
    case ChainRole::Spine:
      return {0.06F, 0.07F};
    case ChainRole::Leg:
    case ChainRole::Foreleg:
      return {0.052F, 0.016F};
    case ChainRole::Neck:
    case ChainRole::Clavicle:
      return {0.032F, 0.032F};
    case ChainRole::Arm:
      return {0.036F, 0.018F};
    case ChainRole::Finger:
      return {0.01F, 0.007F};
    default:
      return {0.018F, 0.01F};
  }
}

void add_stick_head(Model& model, const Performance& body, const Pose& world,
                    const glm::vec3& colour) {
  const int head = body.mapping().node(Slot::Head);
  if (head == kNoNode) return;
  const glm::quat rotation = world[head].rotation * glm::conjugate(body.standing()[head].rotation);
  const auto at = [&](float up, float forward) {
    return world[head].translation + rotation * glm::vec3(0.0F, up, forward);
  };
  add_stick(model, at(0.04F, 0.025F), at(0.09F, 0.01F), 0.068F, 0.085F, colour);
  add_stick(model, at(0.07F, 0.08F), at(0.055F, 0.105F), 0.018F, 0.012F, colour);
}

Model stick_figure(const Performance& body, const Pose& world, const glm::vec3& tint) {
  Model model{.marked_below = -0.035F};  // A toe joint may lie on the floor itself.
  for (const Chain& chain : body.mapping().chains) {
    if (chain.role == ChainRole::Other) continue;
    const glm::vec3 colour = chain.side == Side::Centre ? tint : side_colour(chain.side);
    std::vector<int> joints = chain.joints;
    if (chain.tip != kNoNode && chain.role != ChainRole::Neck) joints.push_back(chain.tip);
    const auto [thick, thin] = stick_radii(chain.role);
    int previous = chain.base == kNoNode ? joints[0] : chain.base;
    float radius = thick;
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const float along =
          static_cast<float>(i) / std::max(static_cast<float>(chain.joints.size()) - 1.0F, 1.0F);
      const float next = glm::mix(thick, thin, std::min(along, 1.0F));
      // A link to the trunk is thinner, so that its ends do not show through the limb's.
      const bool is_link = i == 0 && chain.role != ChainRole::Finger;
      const float share = is_link ? 0.85F : 1.0F;
      add_stick(model, world[previous].translation, world[joints[i]].translation, share * radius,
                share * next, is_link ? tint : colour);
      previous = joints[i];
      radius = next;
    }
  }
  add_stick_head(model, body, world, tint);
  return model;
}

std::vector<glm::vec3> posed_normals(const Mesh& mesh, const Skin& skin, const Pose& world,
                                     const std::vector<glm::vec3>& posed, float size) {
  std::vector<glm::vec3> normals(posed.size(), glm::vec3(0.0F));
  if (mesh.normals.empty()) {
    for (const glm::uvec3& t : mesh.triangles) {
      const glm::vec3 face = glm::cross(posed[t.y] - posed[t.x], posed[t.z] - posed[t.x]);
      for (int corner = 0; corner < 3; ++corner) normals[t[corner]] += face;
    }
    return normals;
  }
  // Skinning is affine at each vertex, so a normal's tip can be skinned as a point.
  Mesh tips{.positions = mesh.positions,
            .influence_starts = mesh.influence_starts,
            .influences = mesh.influences};
  for (std::size_t i = 0; i < posed.size(); ++i) tips.positions[i] += size * mesh.normals[i];
  normals = skin_vertices(tips, skin, world);
  for (std::size_t i = 0; i < posed.size(); ++i) normals[i] -= posed[i];
  return normals;
}

bool has_colours(const Asset& asset) {
  return std::ranges::any_of(asset.meshes, [](const Mesh& mesh) {
    return std::ranges::any_of(mesh.surfaces, [](const Surface& surface) {
      const glm::vec4& c = surface.material.base_colour;
      return std::max({c.r, c.g, c.b}) - std::min({c.r, c.g, c.b}) > 0.08F;
    });
  });
}

void add_mesh(Model& model, const Performance& body, const Looks& looks, const Mesh& mesh,
              const Pose& world, int frame, const std::optional<glm::vec3>& tint) {
  const Skin& skin = looks.asset().skins[mesh.skin];
  const Mesh shaped{.positions = shaped_positions(mesh, body.clip(), body.clip_frame(frame)),
                    .influence_starts = mesh.influence_starts,
                    .influences = mesh.influences};
  const std::vector<glm::vec3> posed = skin_vertices(shaped, skin, world);
  const auto first = static_cast<unsigned>(model.positions.size());
  model.positions.insert(model.positions.end(), posed.begin(), posed.end());
  for (const glm::vec3& normal : posed_normals(mesh, skin, world, posed, body.rig().size)) {
    model.normals.push_back(unit_or(normal, kUp));
  }
  if (!mesh.uvs.empty()) model.uvs.insert(model.uvs.end(), mesh.uvs[0].begin(), mesh.uvs[0].end());
  model.uvs.resize(model.positions.size());
  const auto is_weighted = [&](unsigned vertex) {
    return mesh.influence_starts[vertex] != mesh.influence_starts[vertex + 1];
  };
  for (const Surface& surface : mesh.surfaces) {
    const glm::vec3 own(surface.material.base_colour);
    const Model::Paint paint{looks.map_of(surface.material),
                             surface.material.alpha != AlphaMode::Opaque};
    const glm::vec3 colour =
        tint && paint.map == nullptr ? *tint * (0.6F + 0.5F * own) : 0.02F + 0.85F * own;
    for (const glm::uvec3& t :
         std::span(mesh.triangles).subspan(surface.first_triangle, surface.triangle_count)) {
      if (!is_weighted(t.x) || !is_weighted(t.y) || !is_weighted(t.z)) continue;
      model.triangles.push_back(t + first);
      model.colours.push_back(colour);
      model.paints.push_back(paint);
    }
  }
}

}  // namespace

glm::vec3 side_colour(Side side) {
  return side == Side::Left ? glm::vec3(0.72F, 0.24F, 0.14F) : glm::vec3(0.1F, 0.3F, 0.62F);
}

glm::vec4 Model::paint_at(int triangle, const glm::vec3& weights) const {
  if (paints.empty() || paints[triangle].map == nullptr) return glm::vec4(1.0F);
  const glm::uvec3& t = triangles[triangle];
  return colour_at(*paints[triangle].map,
                   (weights.x * uvs[t.x]) + (weights.y * uvs[t.y]) + (weights.z * uvs[t.z]));
}

Model pose_model(const Performance& body, const Looks& looks, int frame, const glm::vec3& tint) {
  const Pose world = body.pose(frame);
  const Asset& asset = looks.asset();
  const std::vector<Side> props = measure::prop_sides(body);
  // Several props in one hand are a choice for the game to make, and would hide the hand.
  std::set<std::string_view> hidden;
  for (std::size_t i = 0; i < props.size(); ++i) {
    if (props[i] != Side::Centre && std::ranges::count(props, props[i]) > 1)
      hidden.insert(body.asset().meshes[i].name);
  }
  Model model;
  for (const Mesh& mesh : asset.meshes) {
    if (hidden.contains(mesh.name)) continue;
    add_mesh(model, body, looks, mesh, world, frame,
             has_colours(asset) ? std::nullopt : std::optional(tint));
  }
  return model.triangles.empty() ? stick_figure(body, world, tint) : model;
}

}  // namespace understudy::preview
