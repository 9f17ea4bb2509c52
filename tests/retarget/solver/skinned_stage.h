// Characters of boxes on any joints, and a player that multiplies whole matrices as an engine does.
#pragma once
#include <algorithm>

#include "retarget/solver/stage.h"

namespace understudy::test {

/// A figure whose joints are placed in world space and unrotated. "#" in a name stands for both
/// "Left" and "Right", with the right side mirrored.
class BoxFigure {
 public:
  BoxFigure() { add_node("Armature", "", {}, false); }

  void joint(const std::string& name, const std::string& parent, const glm::vec3& at) {
    for (const auto& [side, x] : sides_of(name))
      add_node(sided(name, side), sided(parent, side), at * glm::vec3(x, 1, 1), true);
  }

  /// A box that widens by `flare` from its face at `low` to that at `high`, along `axis`.
  void box(const std::string& name, const glm::vec3& low, const glm::vec3& high, int axis = 0,
           float flare = 1) {
    for (const auto& [side, x] : sides_of(name)) {
      const auto first = static_cast<unsigned>(mesh_.positions.size());
      for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 share(corner & 1, (corner >> 1) & 1, corner >> 2);
        glm::vec3 spread(share[axis] > 0 ? flare : 1);
        spread[axis] = 1;
        const glm::vec3 at = ((low + high) / 2.0F) + ((share - 0.5F) * spread * (high - low));
        mesh_.positions.push_back(at * glm::vec3(x, 1, 1));
        mesh_.influences.push_back({skeleton_.find(sided(name, side)), 1});
        mesh_.influence_starts.push_back(mesh_.influences.size());
      }
      const std::array<glm::uvec4, 6> faces{
          {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}}};
      for (int face = 0; face < 6; ++face) {
        if (flare != 1 && face / 2 == axis) continue;  // Cloth is open at its ends.
        const glm::uvec4 at = faces[face] + first;
        mesh_.triangles.insert(mesh_.triangles.end(), {{at.x, at.y, at.z}, {at.x, at.z, at.w}});
      }
    }
  }

  /// Turns the joints below `name`, and the skin on all these, about it. `axis` is the left side's.
  void bend(const std::string& name, float degrees, const glm::vec3& axis) {
    for (const auto& [side, x] : sides_of(name)) {
      const int top = skeleton_.find(sided(name, side));
      const glm::vec3 pivot = places_[top];
      const glm::quat turn = glm::angleAxis(degrees * kDegree, axis * glm::vec3(1, x, x));
      const auto move = [&](int node, glm::vec3& at) {
        while (node > top) node = skeleton_.nodes[node].parent;
        if (node == top) at = pivot + (turn * (at - pivot));
      };
      for (int node = 0; node < skeleton_.size(); ++node) move(node, places_[node]);
      for (std::size_t at = 0; at < mesh_.positions.size(); ++at)
        move(mesh_.influences[at].joint, mesh_.positions[at]);
    }
  }

  /// With its lowest vertex on the floor, and `scale` on its armature.
  [[nodiscard]] Asset asset(const glm::vec3& scale = glm::vec3(1)) const {
    Asset made{.skeleton = skeleton_, .skins = {Skin{}}, .meshes = {mesh_}};
    const glm::vec3 lift =
        -kUp * std::ranges::min(mesh_.positions, {}, [](const glm::vec3& at) { return at.y; }).y;
    made.skeleton.nodes[0].rest.scale = scale;
    for (int node = 1; node < skeleton_.size(); ++node) {
      const int parent = skeleton_.nodes[node].parent;
      made.skeleton.nodes[node].rest.translation =
          places_[node] + (parent == 0 ? lift : -places_[parent]);
    }
    for (int node = 0; node < skeleton_.size(); ++node) {
      made.skins[0].joints.push_back(node);
      made.skins[0].bind.push_back(
          to_matrix({node == 0 ? glm::vec3(0) : scale * (places_[node] + lift), kIdentity, scale}));
    }
    for (glm::vec3& at : made.meshes[0].positions) at = scale * (at + lift);
    made.meshes[0].surfaces.push_back(
        {.triangle_count = static_cast<unsigned>(mesh_.triangles.size())});
    return made;
  }

 private:
  static std::vector<std::pair<std::string, float>> sides_of(const std::string& name) {
    if (!name.starts_with('#')) return {{"", 1}};
    return {{"Left", 1}, {"Right", -1}};
  }
  static std::string sided(const std::string& name, const std::string& side) {
    return name.starts_with('#') ? side + name.substr(1) : name;
  }
  void add_node(const std::string& name, const std::string& parent, const glm::vec3& at,
                bool is_joint) {
    skeleton_.nodes.push_back({name, skeleton_.find(parent), {}, is_joint});
    places_.push_back(at);
  }

  Skeleton skeleton_;
  std::vector<glm::vec3> places_;
  Mesh mesh_{.influence_starts = {0}};
};

/// A result, as it is seen.
struct Played {
  Asset asset;
  Clip clip;

  [[nodiscard]] glm::dmat4 matrix(int node, int frame) const {
    const Pose local = clip.pose_at(asset.skeleton, frame);
    glm::dmat4 world(1);
    for (; node != kNoNode; node = asset.skeleton.nodes[node].parent)
      world = to_matrix(local[node]) * world;
    return world;
  }
  [[nodiscard]] glm::vec3 at(const std::string& name, int frame) const {
    return matrix(asset.skeleton.find(name), frame)[3];
  }
  /// The vertices on the joint of that name.
  [[nodiscard]] std::vector<glm::vec3> skin(const std::string& name, int frame) const {
    const int node = asset.skeleton.find(name);
    const glm::dmat4 move = matrix(node, frame) * glm::inverse(asset.skins[0].bind[node]);
    const Mesh& mesh = asset.meshes[0];
    std::vector<glm::vec3> points;
    for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
      if (mesh.influences[at].joint == node)
        points.emplace_back(move * glm::dvec4(mesh.positions[at], 1));
    }
    return points;
  }
  [[nodiscard]] float lowest(const std::string& name, int frame) const {
    return std::ranges::min(skin(name, frame), {}, [](const glm::vec3& at) { return at.y; }).y;
  }
};

}  // namespace understudy::test
