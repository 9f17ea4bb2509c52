#include "formats/common/asset_check.h"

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

}  // namespace understudy
