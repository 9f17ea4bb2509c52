// Blender 5.2 makes the joints' parent the armature, and divides the bones' lengths by its scale.
// It leaves the offsets of what hangs on the bones as they were, so props land a bone's length off.
#include <algorithm>
#include <array>
#include <cmath>

#include "formats/gltf/write/draft.h"

namespace understudy::gltf {
namespace {

bool scales(const Json& node) {
  constexpr double kRounding = 1e-4;
  const auto is_one = [](double scale) { return std::abs(scale - 1.0) < kRounding; };
  if (!node.contains("matrix")) {
    return !std::ranges::all_of(node.value("scale", std::vector<double>()), is_one);
  }
  const std::array<double, 16> matrix = node["matrix"];
  return !is_one(std::hypot(matrix[0], matrix[1], matrix[2]));
}

}  // namespace

void unscale_armatures(Draft& draft) {
  if (!draft.json.contains("skins")) return;
  std::set<std::size_t> joints;
  for (const Json& skin : draft.json["skins"]) {
    for (const std::size_t joint : skin.at("joints")) joints.insert(joint);
  }
  const auto is_joint = [&](std::size_t node) { return joints.contains(node); };
  const std::size_t count = draft.json["nodes"].size();
  for (std::size_t index = 0; index < count; ++index) {
    const Json node = draft.json["nodes"][index];
    const auto children = node.value("children", std::vector<std::size_t>());
    if (is_joint(index) || !scales(node) || std::ranges::none_of(children, is_joint)) continue;
    const std::size_t armature = draft.append(
        "nodes", {{"name", node.value("name", "") + "_bones"}, {"children", children}});
    draft.json["nodes"][index]["children"] = Json::array({armature});
    for (Json& skin : draft.json["skins"]) {
      if (skin.value("skeleton", count) == index) skin["skeleton"] = armature;
    }
  }
}

}  // namespace understudy::gltf
