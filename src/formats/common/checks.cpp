#include "formats/common/checks.h"

#include <algorithm>
#include <cmath>

#include "base/clip_check.h"
#include "base/fail.h"
#include "base/text.h"
#include "math/simd/series.h"

namespace understudy {
namespace {

/// Metres, or a factor of scale. Areas are squared in floats, so its fourth power has to fit one.
constexpr float kFarthest = 1e9F;

[[noreturn]] void refuse_number(std::string_view part, std::string_view name) {
  constexpr std::size_t kLongest = 100;
  fail(ErrorKind::Malformed,
       "{} '{}' holds a value that is not a number, or far too large; mend it and export again",
       part, printable(name.substr(0, kLongest)));
}

template <typename Vector>
bool is_in_reach(const Vector& vector) {
  return glm::all(glm::lessThan(glm::abs(vector), Vector(kFarthest)));
}

template <typename Value>
bool are_ordinary(const std::vector<Value>& values) {
  return all_ordinary(as_floats<Value>(values));
}

/// In the world, where the scales of a hierarchy have multiplied.
void check_rest(const Skeleton& skeleton) {
  const Pose world = skeleton.to_world(skeleton.rest_pose());
  for (int node = 0; node < skeleton.size(); ++node) {
    const auto& [place, turn, scale] = world[node];
    if (is_in_reach(place) && is_in_reach(scale) && std::isfinite(glm::dot(turn, turn))) continue;
    refuse_number("the transform of node", skeleton.nodes[node].name);
  }
}

void check_binds(const Skin& skin, const Skeleton& skeleton) {
  for (std::size_t joint = 0; joint < skin.bind.size(); ++joint) {
    for (int column = 0; column < 4; ++column) {
      if (is_in_reach(skin.bind[joint][column])) continue;
      refuse_number("the bind matrix of joint", skeleton.nodes[skin.joints[joint]].name);
    }
  }
}

void check_motion(const Clip& clip, const Skeleton& skeleton) {
  if (const int node = first_unsound_track(clip); node != kNoNode) {
    refuse_number("the motion of", skeleton.nodes[node].name);
  }
  for (const Curve& curve : clip.curves) {
    if (!are_ordinary(curve.values)) refuse_number("the curve of", curve.name);
  }
}

void check_geometry(const Mesh& mesh) {
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (!std::ranges::all_of(mesh.positions, is_in_reach<glm::vec3>) ||
      !std::ranges::all_of(mesh.influences, is_finite, &Influence::weight) ||
      !std::ranges::all_of(mesh.uvs, are_ordinary<glm::vec2>) || !are_ordinary(mesh.normals) ||
      !are_ordinary(mesh.colours)) {
    refuse_number("mesh", mesh.name);
  }
  for (const Morph& morph : mesh.morphs) {
    if (!is_finite(morph.weight) || !are_ordinary(morph.offsets)) {
      refuse_number("blend shape", morph.name);
    }
  }
  for (const Surface& surface : mesh.surfaces) {
    const Material& look = surface.material;
    if (!is_in_reach(look.base_colour) || !is_in_reach(look.emission) ||
        !is_finite(look.metallic + look.roughness)) {
      refuse_number("material", look.name);
    }
  }
}

}  // namespace

void check_numbers(const Asset& asset) {
  check_rest(asset.skeleton);
  for (const Skin& skin : asset.skins) check_binds(skin, asset.skeleton);
  for (const Mesh& mesh : asset.meshes) check_geometry(mesh);
  for (const Clip& clip : asset.clips) check_motion(clip, asset.skeleton);
}

namespace {

bool has_sound_weights(const Mesh& mesh, const Skin& skin) {
  const auto& starts = mesh.influence_starts;
  const auto is_joint = [&](int joint) { return joint >= 0 && joint < std::ssize(skin.joints); };
  return starts.size() == mesh.positions.size() + 1 && std::ranges::is_sorted(starts) &&
         starts.back() <= mesh.influences.size() &&
         std::ranges::all_of(mesh.influences, is_joint, &Influence::joint);
}

bool has_sound_shape(const Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  const auto fits_all = [&](const auto& values) { return values.size() == count; };
  const auto is_triangle = [&](const glm::uvec3& t) { return std::max({t.x, t.y, t.z}) < count; };
  const auto is_surface = [&](const Surface& surface) {
    return std::size_t{surface.first_triangle} + surface.triangle_count <= mesh.triangles.size();
  };
  const auto is_morph = [&](const Morph& morph) {
    return morph.vertices.size() == morph.offsets.size() &&
           std::ranges::adjacent_find(morph.vertices, std::greater_equal<>()) ==
               morph.vertices.end() &&
           (morph.vertices.empty() || morph.vertices.back() < count);
  };
  return (mesh.normals.empty() || fits_all(mesh.normals)) &&
         (mesh.colours.empty() || fits_all(mesh.colours)) &&
         std::ranges::all_of(mesh.uvs, fits_all) &&
         std::ranges::all_of(mesh.triangles, is_triangle) &&
         std::ranges::all_of(mesh.surfaces, is_surface) &&
         std::ranges::all_of(mesh.morphs, is_morph);
}

}  // namespace

void check_meshes(const Asset& asset) {
  const auto is_node = [&](int node) { return node >= 0 && node < asset.skeleton.size(); };
  for (const Skin& skin : asset.skins) {
    if (skin.bind.size() != skin.joints.size() || !std::ranges::all_of(skin.joints, is_node)) {
      fail(ErrorKind::Usage, "a skin needs joints of the skeleton, and a bind matrix for each");
    }
  }
  for (const Mesh& mesh : asset.meshes) {
    if (mesh.skin < 0 || mesh.skin >= std::ssize(asset.skins) || !has_sound_shape(mesh) ||
        !has_sound_weights(mesh, asset.skins[mesh.skin])) {
      fail(ErrorKind::Usage, "mesh '{}' has arrays of unlike length or an index out of range",
           mesh.name);
    }
  }
}

}  // namespace understudy
